#include "app/conversation/briefing_notes.hpp"

#include <algorithm>
#include <set>

#include "app/retrieval/staleness.hpp"
#include "learning/dates.hpp"
#include "learning/lint.hpp"
#include "learning/targets.hpp"
#include "recall/outcomes.hpp"
#include "store/history.hpp"
#include "store/secrets.hpp"
#include "util/paths.hpp"
#include "util/pattern.hpp"
#include "util/text.hpp"

namespace bellek::app {
namespace {

// History only grows, and only its end is parsed.
constexpr size_t k_tail_bytes = 12'000;
constexpr size_t k_journal_files = 8;

std::string own_page(const store::Project& project, const char* name, store::Kind kind) {
  const std::string path = project.store_name + "/" + name;
  return learning::check_writable(project, path) ? store::read_page(project, path, kind).value_or("") : "";
}

// From the start of an entry, which is a heading or else a list item.
std::string tail_of(std::string_view history) {
  size_t start = 0;
  if (history.size() > k_tail_bytes) {
    const size_t from = history.size() - k_tail_bytes;
    const std::string_view opening = util::contains(history, "\n## ") ? "\n## " : "\n- ";
    start = history.rfind(opening, from) + 1;
  }
  return store::redact(history.substr(start));
}

// An entry on one line, without the marks of Markdown that only lay it out.
std::string gist_of(std::string_view text, const store::Entry& entry, size_t bytes) {
  const std::string words = store::words_of(entry.in(text));
  const std::string plain = util::replace_all(words, "**", "");
  return util::shorten(
      util::one_line(util::printable(plain.substr(std::min(plain.find_first_not_of("# "), plain.size())))),
      bytes);
}

// As YYYY-MM-DD if the file's name spells a date in any way.
std::string day_of(std::string_view path) {
  const std::string_view name = util::stem_of(path);
  std::string as_named(util::head(name, 10));
  if (name.size() >= 10 && name[4] == '-' && name[7] == '-') return as_named;
  return learning::parse_date(util::replace_all(name, ".local", ""))
      .value_or(std::nullopt)
      .value_or(as_named);
}

using Days = std::set<std::pair<std::string, std::string_view>, std::greater<>>;

// The latest days, each with its path.
Days journal_files(const recall::Index& index) {
  Days files;
  for (const auto& [snapshot, is_current, has_vectors] : index.parts()) {
    for (std::uint32_t id = 0; id < snapshot.pages.size(); ++id) {
      const auto path = snapshot.paths[id];
      const bool is_dated = is_current[id] && snapshot.pages[id].kind == store::Kind::journal &&
                            !snapshot.pages[id].expired && std::isdigit(path[path.rfind('/') + 1]) != 0;
      if (is_dated) files.emplace(day_of(path), path);
      if (files.size() > k_journal_files) files.erase(std::prev(files.end()));
    }
  }
  return files;
}

bool is_ticked(std::string_view line) {
  static const util::Pattern ticked(R"(^\s*(?:[-*+]|\d+\.)\s+(?:\[[xX]\]|~~))");
  return ticked.find(line).has_value();
}

}  // namespace

Lines invariants(const store::Project& project) {
  std::string text = store::redact(own_page(project, "memory.md", store::Kind::memory));
  auto conditions = condition_checker(project);
  for (const auto& claim : store::provenances(text)) {
    if (claim.is_whole_page() || conditions.staleness(claim).empty()) continue;
    const auto line = util::lines(text).at(claim.last_line - 1);
    text.insert(static_cast<size_t>(line.data() - text.data()) + line.find(store::k_provenance_start),
                "(stale) ");
  }
  return lines_of(learning::briefing_form(text));
}

Lines recent_decisions(const store::Project& project, size_t count, size_t bytes) {
  const std::string text = tail_of(own_page(project, "decisions.md", store::Kind::decision));
  const auto page = store::parse_page("decisions.md", text, store::Kind::decision);
  const auto entries = store::entries_of(page, text);
  Lines lines;
  for (size_t at = entries.size(); at > 0 && lines.size() < count; --at) {
    const auto& headings = page.notes[at - 1].sections.front().headings;
    const std::string gist = gist_of(text, entries[at - 1], bytes);
    if (headings.empty() || store::is_redaction_stub(gist)) continue;
    lines.push_back("Decided: " + (bytes > headings.back().size() ? gist : util::printable(headings.back())));
  }
  return lines;
}

Lines recent_journal(const store::Project& project, const recall::Index& index, size_t count, size_t bytes) {
  Lines lines;
  const recall::Outcomes outcomes(index);
  for (const auto& [day, path] : journal_files(index)) {
    const std::string text = tail_of(store::read_page(project, path, store::Kind::journal).value_or(""));
    auto entries = store::parse_entries(path, text, store::Kind::journal);
    std::ranges::reverse(entries);
    for (const auto& entry : entries) {
      const std::string gist = gist_of(text, entry, bytes);
      if (!outcomes.of(entry.marks).empty() || store::is_redaction_stub(gist)) continue;
      lines.push_back(fmt::format("- {}: {}", day, gist));
      if (lines.size() == count) return lines;
    }
  }
  return lines;
}

Lines open_tasks(const store::Project& project) {
  Lines lines =
      lines_of(learning::briefing_form(store::redact(own_page(project, "tasks.md", store::Kind::task))));
  std::erase_if(lines, [](const std::string& line) { return is_ticked(line) || line.starts_with("# "); });
  return lines;
}

size_t backlog_size(const store::Project& project) {
  const std::string text = own_page(project, "backlog.md", store::Kind::backlog);
  size_t items = 0;
  size_t headings = 0;
  size_t paragraphs = 0;
  for (const auto& block : store::parse_blocks(store::body_of(text))) {
    items += block.type == store::Block::Type::item ? 1 : 0;
    headings += block.level > 1 ? 1 : 0;
    paragraphs += block.type == store::Block::Type::paragraph ? 1 : 0;
  }
  const auto ticked = std::ranges::count_if(
      util::lines(text), [](std::string_view line) { return !line.starts_with(' ') && is_ticked(line); });
  if (items > 0) return items - std::min(items, static_cast<size_t>(ticked));
  return headings > 0 ? headings : paragraphs;
}

}  // namespace bellek::app
