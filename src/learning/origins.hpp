#pragma once

#include "workspace/output.hpp"
#include "workspace/workspace.hpp"

namespace bellek::learning {

// A page's source, evidence, approver and expiry, and the journal's entries about it.
Result<Output> why(const Workspace& workspace, std::string_view page);

// Each agent, its knowledge, and what checks its work.
Result<Output> list_agents(const Workspace& workspace);

}  // namespace bellek::learning
