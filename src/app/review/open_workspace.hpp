#pragma once

#include "app/workspace.hpp"

namespace bellek::app {

// Where a command starts. Fault::missing if `folder` is in no project that has a store. It writes nothing,
// unless a change to the store was cut short, which it then completes. A project out of the caller's reach is
// refused.
Result<Workspace> open_workspace(const fs::path& folder, const Access& access = {});

}  // namespace bellek::app
