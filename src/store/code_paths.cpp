#include "store/code_paths.hpp"

#include "util/paths.hpp"
#include "util/pattern.hpp"
#include "util/text.hpp"

namespace bellek::store {
namespace {

// Braces multiply, and a page may be a stranger's.
constexpr size_t k_glob_limit = 256;
constexpr size_t k_item_bytes = 1000;

void add_glob(std::string_view item, std::vector<std::string>& globs) {
  if (globs.size() == k_glob_limit) return;
  const size_t close = item.find('}');
  if (const size_t open = item.rfind('{', close); close != std::string_view::npos && open < close) {
    for (const auto choice : util::split(item.substr(open + 1, close - open - 1), ','))
      add_glob(std::string(item.substr(0, open)).append(util::trim(choice)).append(item.substr(close + 1)),
               globs);
    return;
  }
  const bool is_rooted = item.find('/') < item.size() - 1;
  globs.push_back(util::join_path(is_rooted ? "" : "**", std::string(item) + "/**"));
}

// Quoted, or else a run of anything but spaces and the commas outside braces.
std::vector<std::string_view> items_of(std::string_view list) {
  static const util::Pattern item(R"re("[^"]*"|'[^']*'|`[^`]*`|(?:\{[^}]{0,500}\}|[^\s,;])++)re");
  list = util::trim(list);
  if (list.starts_with('[') && list.ends_with(']')) list = list.substr(1, list.size() - 2);
  std::vector<std::string_view> items;
  for (const auto found : item.find_all(list)) {
    const bool is_quoted = found.size() > 1 && util::contains("\"'`", found.substr(0, 1));
    items.push_back(is_quoted ? found.substr(1, found.size() - 2) : found);
  }
  // With no quotes, spaces may also be part of a name.
  for (const auto part : util::split(list, ',')) {
    if (util::contains(util::trim(part), " ") && part.find_first_of("\"'`{}") == std::string_view::npos)
      items.push_back(util::trim(part));
  }
  return items;
}

}  // namespace

std::vector<std::string> path_globs(const std::vector<std::string>& lists) {
  std::vector<std::string> globs;
  for (const auto& list : lists) {
    for (auto item : items_of(list)) {
      item = item.substr(0, item.find('#'));  // a symbol
      if (!item.empty() && item.size() <= k_item_bytes) add_glob(util::composed(item), globs);
    }
  }
  return globs;
}

std::vector<std::string> path_lines(std::string_view body) {
  static const util::Pattern label(R"((?i)^ {0,3}(?:[-*]\s)?(?:\*\*)?paths?(?:\*\*:|:\*\*(?=\s)|:)\K)");
  static const util::Pattern item(R"(^\s*[-*+]\s)");
  std::vector<std::string> lists;
  bool takes_items = false;
  for (const auto line : util::lines(body)) {
    if (const auto found = label.find(line)) {
      lists.emplace_back(found->begin(), line.end());
      takes_items = util::trim(lists.back()).empty();
    } else if (const auto bullet = takes_items ? item.find(line) : std::nullopt) {
      lists.emplace_back(bullet->end(), line.end());
    } else {
      takes_items = false;
    }
  }
  return lists;
}

bool glob_covers(std::string_view glob, std::string_view path) {
  const std::string_view start = util::folder_of(glob.substr(0, glob.find_first_of("*?[")));
  const std::string name = util::composed(path);
  return util::is_under(name, start) && util::path_matches(glob, name);
}

}  // namespace bellek::store
