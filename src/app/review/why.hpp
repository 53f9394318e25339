#pragma once

#include "app/output.hpp"
#include "app/workspace.hpp"

namespace bellek::app {

// A page's source, evidence, approver and expiry, and the journal's entries about it.
Result<Output> why(const Workspace& workspace, std::string_view page);

}  // namespace bellek::app
