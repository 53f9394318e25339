#include "steering/auto_notes.hpp"

#include <algorithm>
#include <map>
#include <unordered_set>

#include "search/terms.hpp"
#include "steering/trigger.hpp"
#include "store/code_paths.hpp"
#include "store/page.hpp"
#include "store/provenance.hpp"
#include "store/rules.hpp"
#include "store/secrets.hpp"
#include "store/status.hpp"
#include "util/hash.hpp"
#include "util/sections.hpp"
#include "util/text.hpp"

namespace bellek::steering {
namespace {

constexpr size_t k_page_start_bytes = 1000;

using AddNote = std::function<void(const AutoNote&)>;

// 0 for a file that is too new to be known by its stamp.
std::uint64_t identity_of(const store::PageFile& file) {
  return file.stamp == 0 ? 0 : util::hash(file.path, file.stamp);
}

std::string glob_lines(const std::vector<std::string>& lists) {
  return fmt::to_string(fmt::join(store::path_globs(lists), "\n"));
}

std::string as_shown(std::string_view text) {
  const std::string visible = util::without_comments(text);
  std::string shown;
  for (const auto line : util::lines(visible)) {
    if (!line.starts_with(store::k_provenance_start)) shown.append(line) += '\n';
  }
  return util::printable(util::trim(shown));
}

// `paths` in a file's front matter stand for those rules that have none of their own.
void add_rules(const store::PageFile& file, const std::string& text, const AddNote& add) {
  const auto matter = store::parse_front_matter(text);
  if (!store::closed_status(matter).empty()) return;
  const auto shared_paths = matter.list("paths");
  const auto expiries = store::expiries(text);
  for (const auto& rule : store::parse_rules(text)) {
    const auto whole = std::string_view(text).substr(rule.begin, rule.end - rule.begin);
    const auto last_line = rule.line + static_cast<std::uint32_t>(std::ranges::count(whole, '\n'));
    const auto own_paths = store::path_lines(whole);
    std::vector<store::Expiry> own_expiries;
    std::ranges::copy_if(expiries, std::back_inserter(own_expiries), [&](const store::Expiry& expiry) {
      return expiry.first_line <= last_line && expiry.last_line >= rule.line;
    });
    add({rule.key, rule.importance, rule.when, file.path, as_shown(whole),
         glob_lines(own_paths.empty() ? shared_paths : own_paths), compile_trigger(rule.when),
         store::serialise(own_expiries), rule.problem, rule.line, last_line});
  }
}

void add_page(const store::PageFile& file, const std::string& text, const AddNote& add) {
  const auto page = store::parse_page(file.path, text, file.kind);
  const auto& matter = page.front_matter;
  const std::string globs = glob_lines(matter.list("paths"));
  if (!globs.empty() && !store::closed_status(page, text, file.kind).empty()) return;
  if (globs.empty() || (file.kind == store::Kind::rule && !store::parse_rules(text).empty())) return;
  const std::string body = as_shown(text.substr(0, matter.begin) + text.substr(matter.end));
  add({.when = util::printable(page.summary),
       .path = file.path,
       .text = util::shorten(body, k_page_start_bytes),
       .globs = globs,
       .expiries = store::serialise(store::expiries(text)),
       .line = 1});
}

}  // namespace

template <typename Archive>
static void transfer(Archive& archive, AutoNote& note) {
  archive(note.key, note.importance, note.when, note.path, note.text, note.globs, note.trigger, note.expiries,
          note.problem, note.line, note.last_line);
}

bool AutoNote::covers(std::string_view file) const {
  return !globs.empty() && std::ranges::any_of(util::lines(globs), [&](std::string_view glob) {
    return store::glob_covers(glob, file);
  });
}

AutoNotes::AutoNotes(store::Project project, Of what) : m_project(std::move(project)), m_what(what) {
  if (auto saved = util::load_cache(cache_path(), search::terms_fingerprint())) read(std::move(*saved));
}

fs::path AutoNotes::cache_path() const {
  return m_project.cache_dir() / fmt::format("{}-{}.index", m_what == Of::rules ? "rules" : "paths",
                                             util::hex(util::hash(m_project.root.string())));
}

void AutoNotes::read(util::CacheBytes block) {
  m_block = std::move(block);
  util::SectionReader reader(m_block.bytes);
  m_files = reader.next<std::uint64_t>();
  m_notes.clear();
  m_owners.clear();
  while (reader.has_more()) reader(m_owners.emplace_back(), m_notes.emplace_back());
}

void AutoNotes::refresh(std::vector<store::PageFile> files) {
  std::erase_if(files, [&](const store::PageFile& file) { return store::is_withheld(m_project, file); });
  const bool is_same = std::ranges::equal(files, m_files, {}, identity_of);
  if (is_same && std::ranges::count(m_files, 0) == 0) return;
  const std::unordered_set known(m_files.begin(), m_files.end());
  std::multimap<std::uint64_t, const AutoNote*> saved;
  for (size_t at = 0; at < m_notes.size(); ++at) saved.emplace(m_owners[at], &m_notes[at]);
  std::vector<std::uint64_t> identities(files.size());
  std::ranges::transform(files, identities.begin(), identity_of);
  util::SectionWriter writer;
  writer.add(identities);
  for (const auto& file : files) {
    const std::uint64_t identity = identity_of(file);
    const auto add = [&](const AutoNote& note) { writer(identity, note); };
    if (identity != 0 && known.contains(identity)) {
      for (auto [at, end] = saved.equal_range(identity); at != end; ++at) add(*at->second);
      continue;
    }
    const std::string text = store::read_page(m_project.whole(), file.path, file.kind).value_or("");
    if (m_what == Of::rules) {
      add_rules(file, store::redact(text), add);
    } else if (util::contains(util::ascii_lower(text), "paths:")) {
      add_page(file, store::redact(text), add);
    }
  }
  read(store::prepare_state_dir(m_project)
           ? util::save_cache(cache_path(), search::terms_fingerprint(), writer.take())
           : util::in_memory(writer.take()));
}

}  // namespace bellek::steering
