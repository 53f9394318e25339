#pragma once

#include "util/console.hpp"
#include "workspace/output.hpp"
#include "workspace/workspace.hpp"

namespace bellek::health {

// The quick checks, on one screen. It reports problems, but is not a finding itself.
Result<Output> status(const Workspace& workspace);

// Every check; a problem is a finding. With `fix` it first mends what is bellek's own: index blocks,
// the index, a damaged model or database, hooks that were bound, and the count of failures.
Result<Output> doctor(const Workspace& workspace, bool fix, const util::Progress& progress);

// Lints the project's own store. With a `base` revision, also finds history that was edited since.
Result<Output> check_store(const Workspace& workspace, const std::string& base);

}  // namespace bellek::health
