#include "util/path_rules.hpp"

#include <algorithm>
#include <ranges>

#include "util/paths.hpp"
#include "util/text.hpp"

namespace bellek::util {
namespace {

std::string longest_literal(std::string_view glob) {
  std::string_view longest;
  for (glob = glob.substr(0, glob.find('[')); !glob.empty();) {
    const std::string_view run = glob.substr(0, glob.find_first_of("*?/\\"));
    if (run.size() > longest.size()) longest = run;
    glob.remove_prefix(std::min(glob.size(), run.size() + 1));
  }
  return std::string(longest);
}

}  // namespace

void PathRules::add(std::string_view folder, std::string_view pattern, bool value) {
  const bool only_folders = pattern.ends_with('/');
  if (only_folders) pattern.remove_suffix(1);
  const std::string glob = join_path(contains(pattern, "/") ? "" : "**", pattern);
  m_entries.push_back({std::string(folder), glob, longest_literal(glob), only_folders, value});
}

void PathRules::add_ignore_file(std::string_view folder, std::string_view text) {
  for (const auto raw : lines(text)) {
    const std::string_view line = trim(raw);
    if (!line.empty() && line[0] != '#') add(folder, line.substr(line[0] == '!' ? 1 : 0), line[0] != '!');
  }
}

void PathRules::add_attributes_file(std::string_view folder, std::string_view text) {
  for (const auto raw : lines(text)) {
    const std::string line = one_line(raw);
    const auto words = split(line, ' ');
    for (const auto word : words) {
      const bool is_about_origin =
          contains(word, "linguist-generated") || contains(word, "linguist-vendored");
      if (is_about_origin && line[0] != '#')
        add(folder, words.front(), word[0] == 'l' && !word.ends_with("=false"));
    }
  }
}

bool PathRules::Entry::may_match(std::string_view path) const {
  return path.size() > folder.size() && is_under(path, folder) &&
         contains(path.substr(folder.size()), literal);
}

bool PathRules::may_match(std::string_view path) const {
  return std::ranges::any_of(m_entries,
                             [&](const Entry& entry) { return entry.value && entry.may_match(path); });
}

std::optional<bool> PathRules::verdict(std::string_view path, bool is_folder) const {
  for (const Entry& entry : std::views::reverse(m_entries)) {
    if ((entry.only_folders && !is_folder) || !entry.may_match(path)) continue;
    const std::string_view rest =
        path.substr(std::min(path.size(), entry.folder.size() + (entry.folder.empty() ? 0 : 1)));
    if (path_matches(entry.glob, rest)) return entry.value;
  }
  return std::nullopt;
}

}  // namespace bellek::util
