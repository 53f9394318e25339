#pragma once

#include "app/output.hpp"
#include "app/workspace.hpp"

// Commands that describe the store and change nothing.
namespace bellek::app {

// A page's source, evidence, approver and expiry, and the journal's entries about it.
Result<Output> why(const Workspace& workspace, std::string_view page);

// Lints the project's own store. With a `base` revision, also finds history that was edited since.
Result<Output> check_store(const Workspace& workspace, const std::string& base);

// Each agent, its knowledge, and what checks its work.
Result<Output> list_agents(const Workspace& workspace);

}  // namespace bellek::app
