#pragma once

#include "app/workspace.hpp"
#include "state/review_log.hpp"

namespace bellek::app {

// Entries of history that are in no working tree and no commit, as after a worktree was removed or
// cleaned. On the way it drops the copies of those that a branch now holds.
Result<std::vector<state::EntryRecord>> lost_entries(const Workspace& workspace);

// Appends them to their files in this working tree, and returns how many there were.
Result<size_t> restore_lost_entries(const Workspace& workspace);

}  // namespace bellek::app
