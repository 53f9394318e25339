#pragma once

#include "app/output.hpp"
#include "app/workspace.hpp"

namespace bellek::app {

// Lints the project's own store. With a `base` revision, also finds history that was edited since.
Result<Output> check_store(const Workspace& workspace, const std::string& base);

}  // namespace bellek::app
