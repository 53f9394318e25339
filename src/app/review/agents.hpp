#pragma once

#include "app/output.hpp"
#include "app/workspace.hpp"

namespace bellek::app {

// Each agent, its knowledge, and what checks its work.
Result<Output> list_agents(const Workspace& workspace);

}  // namespace bellek::app
