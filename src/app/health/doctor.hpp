#pragma once

#include "app/output.hpp"
#include "app/workspace.hpp"
#include "util/progress.hpp"

namespace bellek::app {

// The quick checks, on one screen. It reports problems, but is not a finding itself.
Result<Output> status(const Workspace& workspace);

// Every check; a problem is a finding. With `fix` it first mends what is bellek's own: index blocks,
// the index, a damaged model or database, hooks that were bound, and the count of failures.
Result<Output> doctor(const Workspace& workspace, bool fix, const util::Progress& progress);

}  // namespace bellek::app
