#pragma once

#include "workspace/output.hpp"
#include "workspace/workspace.hpp"

namespace bellek::report {

// Writes one HTML file that runs no script and loads nothing. The output's data is all that it shows.
Result<Output> write(const Workspace& workspace, const std::optional<fs::path>& file);

}  // namespace bellek::report
