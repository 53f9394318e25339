#include "app/code_map/folder_lines.hpp"

#include <algorithm>

#include "app/code_map/code_view.hpp"
#include "util/paths.hpp"
#include "util/text.hpp"

namespace bellek::app {
namespace {

constexpr size_t k_depth_limit = 6;
constexpr size_t k_extensions_named = 3;

struct Folder {
  std::string_view path;  // with its slash
  size_t files = 0;
  std::map<std::string_view, size_t> by_extension;
};

// The largest first.
std::vector<Folder> folders_at(const std::vector<std::string_view>& paths, size_t depth) {
  std::map<std::string_view, Folder> by_path;
  for (const auto path : paths) {
    size_t end = 0;
    for (size_t level = 0; level < depth; ++level) end = std::max(end, path.find('/', end) + 1);
    Folder& folder = by_path[path.substr(0, end)];
    folder.path = path.substr(0, end);
    ++folder.files;
    ++folder.by_extension[util::extension_of(path)];
  }
  std::vector<Folder> folders;
  folders.reserve(by_path.size());
  for (auto& [path, folder] : by_path) folders.push_back(std::move(folder));
  std::ranges::stable_sort(folders, std::greater(), &Folder::files);
  return folders;
}

std::string line_of(const Folder& folder) {
  std::vector<std::pair<std::string_view, size_t>> kinds(folder.by_extension.begin(),
                                                         folder.by_extension.end());
  std::ranges::stable_sort(kinds, std::greater(), [](const auto& kind) { return kind.second; });
  std::vector<std::string> names;
  for (const auto& [extension, count] : kinds) {
    if (names.size() < k_extensions_named && !extension.empty()) names.push_back(shown_path(extension));
  }
  return fmt::format("{} — {}{}\n", folder.path.empty() ? "./" : shown_path(folder.path),
                     util::counted(folder.files, "file"),
                     names.empty() ? "" : fmt::format(" ({})", fmt::join(names, ", ")));
}

}  // namespace

std::string folder_lines(const map::Atlas& atlas, const std::vector<bool>& is_shown, size_t room) {
  std::vector<std::string_view> paths;
  for (map::Id id = 0; id < atlas.size(); ++id) {
    if (!is_shown[id] && !atlas.file(id).is_hidden && atlas.scope().includes(atlas.path(id)))
      paths.emplace_back(atlas.path(id));
  }
  std::string best;
  for (size_t depth = 1; depth <= k_depth_limit; ++depth) {
    std::string text;
    for (const Folder& folder : folders_at(paths, depth)) {
      const std::string line = line_of(folder);
      if (text.size() + line.size() > room) return depth == 1 ? text : best;
      text += line;
    }
    if (text == best) break;
    best = std::move(text);
  }
  return best;
}

}  // namespace bellek::app
