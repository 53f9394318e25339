#pragma once

#include <vector>

#include "learning/queue.hpp"
#include "workspace/workspace.hpp"

namespace bellek::health {

// Reads all of state.db. SQLite checks only its structure, so learnings and candidates are also checked
// against their ids, which are hashes of them. Fault::missing if there is none yet.
Result<> verify_state(const Workspace& workspace);

// For a state.db that is damaged. Says what was saved, and where the damaged one is.
Result<std::string> salvage_state(const Workspace& workspace);

// State follows its store through `git init` and a rename in this working tree. It cannot when the new name
// came with a pull, or when the store has begun a second state since.

struct OrphanedState {
  fs::path folder;
  learning::Waiting waiting;
};

// The state folders in which learnings or candidates wait, and that no store in any working tree uses.
std::vector<OrphanedState> orphaned_states(const Workspace& workspace);

// Moves what waits in one of those into this store's state.
Result<learning::Waiting> adopt_state(const Workspace& workspace, const fs::path& folder);

}  // namespace bellek::health
