#pragma once

#include "workspace/output.hpp"
#include "workspace/workspace.hpp"

// This project's past conversations. Each call first brings the index up to date, in memory if the
// cache cannot be written. A conversation is named by its id, or by a unique start or end of it.
namespace bellek::conversations {

inline constexpr size_t k_default_history_limit = 10;

// The turns that best match `query`; with none, the latest conversations.
Result<Output> search_history(const Workspace& workspace, std::string_view query, size_t limit);

// "CONVERSATION:N" is that turn in full, and "CONVERSATION" a list of its turns.
Result<Output> show_history(const Workspace& workspace, std::string_view name);

// Removes a conversation from the state and the caches, for good. The client's transcript stays.
Result<Output> forget_conversation(const Workspace& workspace, std::string_view name);

}  // namespace bellek::conversations
