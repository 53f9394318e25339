#pragma once

#include "app/workspace.hpp"
#include "store/history.hpp"

namespace bellek::app {

// Entries that a commit of the last 90 days added and only a merge took away. git's union merge does that
// when branches have merged each other crosswise. What an ordinary commit removed stays removed.
std::vector<store::NewEntry> dropped_entries(const Workspace& workspace);

}  // namespace bellek::app
