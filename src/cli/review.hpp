#pragma once

#include "workspace/output.hpp"
#include "workspace/workspace.hpp"

namespace bellek::cli {

// Steps through the candidates and the stale pages, asking about each.
Result<Output> review_at_terminal(const Workspace& workspace);

}  // namespace bellek::cli
