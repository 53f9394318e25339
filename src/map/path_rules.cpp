#include "map/path_rules.hpp"

#include <algorithm>
#include <ranges>

#include "util/paths.hpp"
#include "util/text.hpp"

namespace bellek::map {

void PathRules::add(std::string_view folder, std::string_view pattern, bool value) {
  const bool only_folders = pattern.ends_with('/');
  if (only_folders) pattern.remove_suffix(1);
  const std::string glob = util::join_path(util::contains(pattern, "/") ? "" : "**", pattern);
  m_entries.push_back({std::string(folder), glob, only_folders, value});
}

void PathRules::add_ignore_file(std::string_view folder, std::string_view text) {
  for (const auto raw : util::lines(text)) {
    const std::string_view line = util::trim(raw);
    if (!line.empty() && line[0] != '#') add(folder, line.substr(line[0] == '!' ? 1 : 0), line[0] != '!');
  }
}

void PathRules::add_attributes_file(std::string_view folder, std::string_view text) {
  for (const auto raw : util::lines(text)) {
    const std::string line = util::one_line(raw);
    const auto words = util::split(line, ' ');
    for (const auto word : words) {
      const bool is_about_origin =
          util::contains(word, "linguist-generated") || util::contains(word, "linguist-vendored");
      if (is_about_origin && line[0] != '#')
        add(folder, words.front(), word[0] == 'l' && !word.ends_with("=false"));
    }
  }
}

bool PathRules::matches(std::string_view path, bool is_folder) const {
  for (const Entry& entry : std::views::reverse(m_entries)) {
    if ((entry.only_folders && !is_folder) || !util::is_under(path, entry.folder)) continue;
    const std::string_view rest =
        path.substr(std::min(path.size(), entry.folder.size() + (entry.folder.empty() ? 0 : 1)));
    if (util::path_matches(entry.glob, rest)) return entry.value;
  }
  return false;
}

}  // namespace bellek::map
