#pragma once

#include "app/workspace.hpp"

namespace bellek::app {

// Where a command starts. Fault::missing if `folder` is in no project that has a store. It writes nothing,
// unless a change to the store was cut short, which it then completes.
Result<Workspace> open_workspace(const fs::path& folder);

}  // namespace bellek::app
