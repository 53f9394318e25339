#pragma once

#include <optional>

#include "util/files.hpp"

namespace bellek::git {

// A working tree and where its repository lives.
struct Checkout {
  fs::path root;
  fs::path common_dir;  // the `.git` that all worktrees of the repository share
  bool is_submodule = false;
  fs::path git_dir;  // this working tree's own part of it

  // The first working tree, if this is a linked one of a repository that has one.
  std::optional<fs::path> main_root() const;
  // The id at HEAD, if plain files hold it; only git knows one that is packed, or that there is none.
  std::optional<std::string> loose_head() const;
};

// The checkout that holds `folder`, an absolute path. It reads git's files itself (see
// gitrepository-layout), because hooks may not wait for a child process.
std::optional<Checkout> find_checkout(const fs::path& folder);

// A folder that no commit can take anything from, for the temporary file with which `file` is replaced.
// Empty outside git.
fs::path temporary_folder_for(const fs::path& file);

}  // namespace bellek::git
