#include "util/paths.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <vector>

#include "util/text.hpp"

namespace bellek::util {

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
      reached[count] =
          static_cast<char>(reached[count - 1] &&
                            (part == piece || fnmatch(pattern.c_str(), std::string(part).c_str(), 0) == 0));
    }
    reached[0] = 0;
  }
  return reached.back();
}

}  // namespace bellek::util
