#pragma once

#include <vector>

#include "app/intake/queue.hpp"
#include "app/output.hpp"
#include "app/workspace.hpp"

// State follows its store through `git init` and a rename in this working tree. It cannot when the new name
// came with a pull, or when the store has begun a second state since.
namespace bellek::app {

struct OrphanedState {
  fs::path folder;
  Waiting waiting;
};

// The state folders in which learnings or candidates wait, and that no store in any working tree uses.
std::vector<OrphanedState> orphaned_states(const Workspace& workspace);

// Moves what waits in one of those into this store's state.
Result<Output> adopt_state(const Workspace& workspace, const fs::path& folder);

}  // namespace bellek::app
