#pragma once

#include <vector>

#include "app/workspace.hpp"
#include "state/review_log.hpp"
#include "store/history.hpp"

// state.db keeps a copy of each entry of history until a branch holds it. When an entry is in no working tree
// and no commit, the cause decides what becomes of it:
//
// | Its file | Cause | `doctor --fix` |
// |---|---|---|
// | Went with its worktree | An accident | Restores it |
// | Went with its worktree, after a commit that lacks it | A person, most likely | As the last |
// | Still has what git would have taken too | A person cut it out | Leaves it deleted |
// | Is gone, or as it was committed | `git clean`, a reset, or a person | Restores it to the local journal,
// once |
namespace bellek::app {

// Those that may be restored. On the way it drops the copies of the others, and of those that a branch now
// holds.
Result<std::vector<state::EntryRecord>> lost_entries(const Workspace& workspace);

// Appends them, and those that a merge dropped, to their files in this working tree. Returns them.
Result<std::vector<store::NewEntry>> restore_lost_entries(const Workspace& workspace);

}  // namespace bellek::app
