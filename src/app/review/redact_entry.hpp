#pragma once

#include "app/output.hpp"
#include "app/workspace.hpp"

namespace bellek::app {

// Replaces an entry of the journal or of decisions.md with a dated stub, and purges its words from
// state and caches. `name` is its id, the start of that, or `path:line`.
Result<Output> redact_entry(const Workspace& workspace, std::string_view name);

}  // namespace bellek::app
