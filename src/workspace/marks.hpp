#pragma once

#include "clients/event.hpp"

// What only a hook is told, left where the commands and the MCP server can look it up: where a conversation
// started, whether one of its subagents is using the shell, and where the agent stood when it called a tool.
//
// A mark is a small file below $XDG_STATE_HOME/bellek/marks. It cannot lie in a project's state, because the
// question that it answers is which project the caller belongs to.
namespace bellek {

// Leaves and removes the marks that an event calls for. `steers` says that it is a tool call which plainly
// runs bellek to change the plan or the goal.
Result<> leave_marks(const clients::Client& client, const clients::Event& event, bool steers);

// Empty if no hook has heard of the conversation.
fs::path marked_start(std::string_view session);

// Whether this process may be a subagent's, in the conversation `session`. A subagent's shell has the same
// variables as its parent's in some clients. So from a subagent's first shell command until it ends, the
// answer is yes, unless the latest such command that the hooks saw was the main agent's and plainly changes
// the plan or the goal.
bool may_be_subagent(std::string_view session);

// The folder from which an MCP call was made, if that is in another worktree than the start. It answers once.
fs::path take_folder_of_call(std::string_view call_id);

}  // namespace bellek
