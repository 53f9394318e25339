#pragma once

#include <optional>
#include <string>
#include <vector>

#include "store/project.hpp"

namespace bellek::map {

// A repository, or a plain folder.
struct Root {
  fs::path folder;
  std::string prefix;  // of the paths that are shown for its files
  fs::path cache;
  std::optional<fs::path> git_dir;  // the one that its worktrees share
  store::Withheld withholds;        // its files that the map leaves out

  // `path` is relative to the folder.
  bool is_withheld(std::string_view path) const;
  // A file in the cache that only this working tree uses.
  fs::path own_file(std::string_view name) const;
};

// What a map covers. Imports are always resolved over whole roots.
struct Scope {
  fs::path base;   // shown paths are relative to it
  fs::path start;  // where the command was given
  std::vector<Root> roots;
  std::vector<std::string> focus;  // shown paths that narrow the map; all of it if empty

  bool includes(std::string_view path) const;
  // A path that was typed in `folder`, as it is shown.
  std::string shown(const fs::path& folder, const fs::path& typed) const;
};

// The project around `folder`, or the ones that `paths` lie in. A plain folder that holds
// repositories stands for them too.
Result<Scope> find_scope(const fs::path& folder, const std::vector<std::string>& paths);

}  // namespace bellek::map
