#pragma once

#include "app/workspace.hpp"

namespace bellek::app {

inline constexpr size_t k_session_id_bytes = 200;

// `given`, or else the conversation whose agent runs this process. It never guesses.
Result<std::string> session_named(std::string_view given);

// Refuses a piece of another conversation's id, which would otherwise start a conversation of its own.
Result<> check_not_abbreviated(const Workspace& workspace, std::string_view session);

}  // namespace bellek::app
