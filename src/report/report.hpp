#pragma once

#include "commands/operation.hpp"
#include "workspace/workspace.hpp"

namespace bellek::report {

// Writes one HTML file that runs no script and loads nothing. The output's data is all that it shows.
Result<commands::Output> write(const Workspace& workspace, const commands::Call& call);

}  // namespace bellek::report
