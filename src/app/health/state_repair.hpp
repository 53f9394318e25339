#pragma once

#include "app/workspace.hpp"

namespace bellek::app {

// Reads all of state.db. SQLite checks only its structure, so learnings and candidates are also checked
// against their ids, which are hashes of them. Fault::missing if there is none yet.
Result<> verify_state(const Workspace& workspace);

// For a state.db that is damaged. Says what was saved, and where the damaged one is.
Result<std::string> salvage_state(const Workspace& workspace);

}  // namespace bellek::app
