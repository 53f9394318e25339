#include "util/paths.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <ranges>
#include <vector>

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

std::string_view folder_of(std::string_view path) {
  const size_t slash = path.rfind('/');
  return path.substr(0, slash == std::string_view::npos ? 0 : slash);
}

std::string_view file_name_of(std::string_view path) {
  return path.substr(path.rfind('/') + 1);
}

std::string_view extension_of(std::string_view path) {
  const std::string_view name = file_name_of(path);
  return name.substr(std::min(name.rfind('.'), name.size()));
}

std::string_view stem_of(std::string_view path) {
  const std::string_view name = file_name_of(path);
  return name.substr(0, name.rfind('.'));
}

std::string join_path(std::string_view folder, std::string_view relative) {
  std::string path(folder);
  while (!relative.empty()) {
    const std::string_view part = relative.substr(0, relative.find('/'));
    relative.remove_prefix(std::min(relative.size(), part.size() + 1));
    if (part == ".." && !path.empty() && file_name_of(path) != "..") {
      path.resize(folder_of(path).size());
    } else if (!part.empty() && part != ".") {
      path.append(path.empty() ? "" : "/").append(part);
    }
  }
  return path;
}

bool is_under(std::string_view path, std::string_view folder) {
  return folder.empty() ||
         (path.starts_with(folder) && (path.size() == folder.size() || path[folder.size()] == '/'));
}

bool has_path_suffix(std::string_view path, std::string_view suffix) {
  return path.ends_with(suffix) &&
         (path.size() == suffix.size() || path[path.size() - suffix.size() - 1] == '/');
}

size_t shared_depth(std::string_view a, std::string_view b) {
  return static_cast<size_t>(std::count(a.begin(), std::ranges::mismatch(a, b).in1, '/'));
}

bool name_matches(const char* pattern, const char* name, bool matches_hidden) {
  return fnmatch(pattern, name, matches_hidden ? 0 : FNM_PERIOD) == 0;
}

bool path_matches(std::string_view glob, std::string_view path) {
  const auto parts = split(path, '/');
  // reached[n]: the glob so far matches the first n parts.
  std::vector<char> reached(parts.size() + 1);
  reached[0] = 1;
  for (const auto piece : split(glob, '/')) {
    if (piece == "**") {
      std::fill(std::ranges::find(reached, 1), reached.end(), 1);
      continue;
    }
    const std::string pattern(piece);
    for (size_t count = parts.size(); count > 0; --count) {
      const std::string_view part = parts[count - 1];
      reached[count] = static_cast<char>(
          reached[count - 1] && (part == piece || name_matches(pattern.c_str(), std::string(part).c_str())));
    }
    reached[0] = 0;
  }
  return reached.back();
}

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
