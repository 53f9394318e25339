#pragma once

#include "app/workspace.hpp"

namespace bellek::app {

// The detached upkeep: forgets what is old, so that years of use neither slow a hook nor fill the disk.
void tidy_in_background(const Workspace& workspace);

}  // namespace bellek::app
