#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>

#include "util/files.hpp"

namespace bellek::store {

// Tells whether the caller may not be shown a file, by its absolute path. It is empty for a person.
using Withheld = std::function<bool(std::string_view path)>;

// Where the coding agents' clients keep pages of their own, relative to a project's root or to the home. This
// layer knows no client, so the layers above supply the names, which must outlive the project.
struct ClientFolders {
  std::span<const std::string> agents;     // definitions of subagents
  std::span<const std::string> knowledge;  // notes
  std::string_view agent_knowledge;        // holds NAME/children for each subagent
};

// A project that has a store. All paths are absolute and free of symbolic links.
struct Project {
  fs::path root;
  std::string store_name;        // ".bellek", or ".atl" where that is used in place
  fs::path state_dir;            // private, and shared by all worktrees; it may not exist yet
  Withheld withholds;            // read_page refuses such a file
  ClientFolders client_folders;  // find_project leaves it empty; listing pages or agents needs it

  // With nothing withheld, for making what all callers share: a cache, or a generated block.
  Project whole() const { return {root, store_name, state_dir, {}, client_folders}; }
  fs::path store() const { return root / store_name; }
  fs::path cache_dir() const { return state_dir / "cache"; }
  // The folder of ClientFolders::agent_knowledge, which must have been set.
  std::string agent_knowledge() const;
  // Text that would otherwise be lost, such as a refused proposal.
  fs::path drafts_dir() const { return state_dir / "drafts"; }
  // These two take and give paths as they are shown.
  std::string memory_path() const { return store_name + "/memory.md"; }
  bool is_in_store(std::string_view path) const { return path.starts_with(store_name + "/"); }
  // A path as it is shown: relative to the root, or absolute if it lies outside.
  std::string display(const fs::path& path) const;
};

// The nearest project at or above `folder`, without leaving its git repository. A submodule with
// no store belongs to the project around it, and a linked worktree with none to the main worktree.
std::optional<Project> find_project(const fs::path& folder);

// The project that `init` makes from `folder`: the one it is in, or else one at the repository's root.
Project project_to_create(const fs::path& folder);

// Creates the private folder, readable by the user alone and invisible to git.
Result<> prepare_state_dir(const Project& project);

// Replaces a file that git may track, so that a kill leaves nothing beside it. With `hash_before` it is
// Fault::busy unless the file still holds what has that hash.
Result<> write_shared_file(const fs::path& file, std::string_view bytes,
                           std::optional<std::uint64_t> hash_before = std::nullopt);

// Holds the wiki and rules that join every project's store.
fs::path user_store();

}  // namespace bellek::store
