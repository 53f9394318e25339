#include "store/wiki_index.hpp"

#include <algorithm>
#include <array>

#include "store/page.hpp"
#include "store/secrets.hpp"
#include "util/text.hpp"

namespace bellek::store {
namespace {

// The two blocks are in every request of every conversation, and with their marks stay under 7 KB.
constexpr size_t k_blocks_limit = 6500;
constexpr std::array<size_t, 3> k_summary_limits = {100, 60, 30};

constexpr std::string_view k_discipline =
    "these are the project's notes. When a page listed here or offered with a prompt matches your task, "
    "read it before you answer, and look here again when the topic changes. Before you assert how "
    "something works, choose a design, edit unfamiliar code or follow a procedure, or when an error "
    "looks familiar, consult the notes: `bellek retrieve \"QUERY\"`, in the words of this list.";

std::string summary_of(const std::string& path, const std::string& text) {
  const Page page = parse_page(path, text, Kind::wiki);
  if (!page.summary.empty()) return page.summary;
  const std::string topic_as_words = util::replace_all(topic_of(path), "-", " ");
  if (!page.title.empty() && util::ascii_lower(page.title) != topic_as_words) return page.title;
  if (page.notes.empty()) return page.title;
  const Block& first = page.notes.front().sections.front().blocks.front();
  if (first.type == Block::Type::heading) return first.heading;
  return without_link_targets(without_comments(first.in(text)));
}

std::string link_target(std::string_view path) {
  std::string target;
  for (const char c : path) {
    target += util::contains(" \t%()<>#?\\\"", {&c, 1}) ? fmt::format("%{:02X}", c) : std::string(1, c);
  }
  return target;
}

size_t size_of(const std::vector<std::string>& lines) {
  size_t size = 0;
  for (const auto& line : lines) size += line.size() + 1;
  return size;
}

// A line of the generated shape: its link is to a wiki page and is named after that page.
bool is_generated(std::string_view line) {
  if (line.starts_with(k_own_line)) return true;
  const size_t middle = std::min(line.find("](.bellek/wiki/"), line.find("](.atl/wiki/"));
  const size_t close = line.find(')', middle);
  if (!line.starts_with("- [") || close == std::string_view::npos) return false;
  const auto rest = line.substr(close + 1);
  const auto target = line.substr(middle + 2, close - middle - 2);
  const bool named_after_page = util::contains(target, "%") ||
                                line.substr(3, middle - 3) == topic_of(target) ||
                                util::contains(line.substr(0, middle), "\\");
  return named_after_page && (util::trim(rest).empty() || rest.starts_with(" — "));
}

}  // namespace

std::string summary_line(const std::string& path, const std::string& text) {
  return util::shorten(util::one_line(util::printable(summary_of(path, redact(text)))),
                       k_summary_limits.front());
}

std::string index_line(const std::string& path, const std::string& summary) {
  std::string topic = topic_of(path);
  for (const char* mark : {"\\", "[", "]"}) topic = util::replace_all(topic, mark, fmt::format("\\{}", mark));
  return fmt::format("- [{}]({}){}{}", inert(topic), link_target(path), summary.empty() ? "" : " — ",
                     inert(summary));
}

GeneratedBlock wiki_index(const Project& project, const Listing& listing, const GeneratedBlock& beside) {
  const std::string wiki = project.store_name + "/wiki/";
  const size_t room =
      k_blocks_limit - std::min(size_of(beside.lines), k_blocks_limit / 2) - k_discipline.size();
  std::vector<std::pair<std::string, std::string>> summaries;
  size_t left_out = 0;
  size_t least_size = 0;
  for (const auto& page : listing.pages) {
    if (!page.path.starts_with(wiki) || page.expired) continue;
    const auto text = least_size <= room ? read_page(project, page.path, page.kind) : "";
    if (!text) continue;
    const std::string summary = text->empty() ? "" : summary_line(page.path, *text);
    least_size += index_line(page.path, util::shorten(summary, k_summary_limits.back())).size() + 1;
    if (least_size <= room) summaries.emplace_back(page.path, summary);
    left_out += least_size <= room ? 0 : 1;
  }
  // Shorter summaries rather than fewer pages.
  std::vector<std::string> rows;
  for (const size_t limit : k_summary_limits) {
    rows.clear();
    for (const auto& [path, summary] : summaries)
      rows.push_back(index_line(path, util::shorten(summary, limit)));
    if (size_of(rows) <= room) break;
  }
  GeneratedBlock block{"wiki:index", {fmt::format("{}{}", k_own_line, k_discipline), ""}, is_generated};
  std::ranges::move(rows, std::back_inserter(block.lines));
  add_cut_line(block, left_out, "more page", wiki);
  if (block.lines.back().empty()) block.lines.pop_back();
  return block;
}

}  // namespace bellek::store
