#pragma once

#include "app/workspace.hpp"

namespace bellek::app {

// The files of history that hold an entry twice. git's union merge makes them when two branches have taken
// in the same entries in another order.
std::vector<store::PageFile> files_with_repeats(const store::Project& project, const store::Listing& listing);

// Keeps the first of each.
Result<> drop_repeats(const Workspace& workspace, const store::PageFile& file);

}  // namespace bellek::app
