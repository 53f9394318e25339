#pragma once

#include "commands/operation.hpp"
#include "workspace/workspace.hpp"

namespace bellek::cli {

// Steps through the candidates and the stale pages, asking about each.
Result<commands::Output> review_at_terminal(const Workspace& workspace, const commands::Call& call);

}  // namespace bellek::cli
