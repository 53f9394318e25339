#include "store/wiki_index.hpp"

#include <algorithm>

#include "store/page.hpp"
#include "store/secrets.hpp"
#include "util/text.hpp"

namespace bellek::store {
namespace {

// The block is in every request of every conversation, and Codex reads only 32 KB of instructions.
constexpr size_t k_block_limit = 6000;
constexpr size_t k_summary_limit = 100;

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
  return without_link_targets(without_comments(text.substr(first.begin, first.end - first.begin)));
}

std::string link_target(std::string_view path) {
  std::string target;
  for (const char c : path) {
    target += util::contains(" %()<>#?\\\"", {&c, 1}) ? fmt::format("%{:02X}", c) : std::string(1, c);
  }
  return target;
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
  return util::shorten(util::one_line(util::printable(summary_of(path, redact(text)))), k_summary_limit);
}

std::string index_line(const std::string& path, const std::string& summary) {
  const std::string topic = util::replace_all(util::replace_all(topic_of(path), "[", "\\["), "]", "\\]");
  return fmt::format("- [{}]({}){}{}", inert(topic), link_target(path), summary.empty() ? "" : " — ",
                     inert(summary));
}

GeneratedBlock wiki_index(const Project& project, const Listing& listing) {
  GeneratedBlock block{"wiki:index", {fmt::format("{}{}", k_own_line, k_discipline), ""}, is_generated};
  const std::string wiki = project.store_name + "/wiki/";
  size_t size = block.lines.front().size();
  size_t left_out = 0;
  for (const auto& page : listing.pages) {
    if (!page.path.starts_with(wiki) || page.expired) continue;
    if (size >= k_block_limit) {
      ++left_out;
    } else if (const auto text = read_page(project, page.path, page.kind)) {
      block.lines.push_back(index_line(page.path, summary_line(page.path, *text)));
      size += block.lines.back().size() + 1;
    }
  }
  add_cut_line(block, left_out, "more page", wiki);
  if (block.lines.back().empty()) block.lines.pop_back();
  return block;
}

}  // namespace bellek::store
