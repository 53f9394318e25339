#pragma once

#include <span>
#include <string>
#include <vector>

#include "git/checkout.hpp"

// Questions about commits, answered by running git in `folder`. Paths are relative to it.
namespace bellek::git {

bool is_commit(const fs::path& folder, const std::string& name);

// Where HEAD left `revision`, or the revision itself if they share no history.
Result<std::string> fork_point(const fs::path& folder, const std::string& revision);

// The files below `path` that `commit` has and the working tree has changed or lost.
Result<std::vector<std::string>> altered_since(const fs::path& folder, const std::string& commit,
                                               const std::string& path);

Result<std::string> file_at(const fs::path& folder, const std::string& commit, const std::string& path);

// The patches to `path` of the commits that `refs` (options of git log) reach.
Result<std::string> patches(const fs::path& folder, std::span<const std::string> refs,
                            const std::string& path, std::int64_t since);

// The roots of all of the repository's working trees.
std::vector<fs::path> worktrees(const fs::path& folder);

}  // namespace bellek::git
