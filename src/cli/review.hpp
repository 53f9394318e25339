#pragma once

#include "app/output.hpp"
#include "app/workspace.hpp"

namespace bellek::cli {

// Steps through the candidates and the stale pages, asking about each.
Result<app::Output> review_at_terminal(const app::Workspace& workspace);

}  // namespace bellek::cli
