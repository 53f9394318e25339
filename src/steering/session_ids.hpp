#pragma once

#include "workspace/workspace.hpp"

namespace bellek::steering {

inline constexpr size_t k_session_id_bytes = 200;

// `given`, or else the conversation whose agent runs this process. It never guesses.
Result<std::string> session_named(std::string_view given);

inline constexpr std::string_view k_not_for_subagents =
    "The plan and the goal belong to the agent that started you. Tell it what you did instead.";

// Refuses a command that would change a plan or a goal from what may be a subagent's shell.
Result<> check_not_subagent(std::string_view session);

// Refuses a piece of another conversation's id, which would otherwise start a conversation of its own.
Result<> check_not_abbreviated(const Workspace& workspace, std::string_view session);

}  // namespace bellek::steering
