#pragma once

#include "app/output.hpp"
#include "app/workspace.hpp"

namespace bellek::app {

// All that the report shows; docs/report.md lists the keys. Every string in it is redacted and printable.
// A part that cannot be read is left empty, and its cause is under "faults".
Json report_data(const Workspace& workspace);

// Writes the page to `file`, an absolute path, or by default to the private folder, and says where it is.
Result<Output> save_report(const Workspace& workspace, const std::optional<fs::path>& file,
                           std::string_view page);

}  // namespace bellek::app
