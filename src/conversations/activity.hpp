#pragma once

#include "workspace/output.hpp"
#include "workspace/workspace.hpp"

// Who is at work, and what they did.
namespace bellek::conversations {

// The latest turns, newest first, of one conversation or of all.
Result<Output> activity_log(const Workspace& workspace, std::string_view session, size_t limit);
// Each with its goal, step and last activity.
Result<Output> live_agents(const Workspace& workspace);

// The first few, and a count of the rest.
std::string files_line(const std::vector<std::string>& files);

}  // namespace bellek::conversations
