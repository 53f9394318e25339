#pragma once

#include "app/output.hpp"
#include "app/workspace.hpp"

namespace bellek::report {

// Writes one HTML file that runs no script and loads nothing. The output's data is all that it shows.
Result<app::Output> write(const app::Workspace& workspace, const std::optional<fs::path>& file);

}  // namespace bellek::report
