#pragma once

#include "commands/operation.hpp"
#include "commands/output.hpp"
#include "steering/rulebook.hpp"
#include "workspace/workspace.hpp"

namespace bellek::report {

// Writes one HTML file that runs no script and loads nothing. The output's data is all that it shows.
Result<commands::Output> write(const Workspace& workspace, const commands::Call& call);

using commands::Json;

// All that the report shows; docs/report.md lists the keys. Every string in it is redacted and printable.
// A part that cannot be read is left empty, and its cause is under "faults".
Json report_data(const Workspace& workspace);

// Writes the page to `file`, an absolute path, or by default to the private folder, and returns where it is.
Result<fs::path> save_report(const Workspace& workspace, const std::optional<fs::path>& file,
                             std::string_view page);

// The project's code as a few dozen folders, by path, each with its size, churn, notes, rules and imports.
Result<Json> module_data(const store::Project& project, const steering::Rulebook& rules);

}  // namespace bellek::report
