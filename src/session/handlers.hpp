#pragma once

#include <optional>

#include "clients/reply.hpp"
#include "recall/searcher.hpp"
#include "session/hook_call.hpp"

namespace bellek::session {

clients::Reply on_session_start(HookCall& hook);

// A prompt does these too.

// Changed pages past this are left to the indexer, as after pulling thousands of them.
inline constexpr size_t k_page_byte_limit = size_t{4} << 20U;

// Call it last, so that the indexer does not compete with the prompt.
void start_indexing(HookCall& hook, const recall::Searcher& searcher, clients::Reply& reply);

// For a context that begins.
std::string briefing_for(HookCall& hook, const recall::Searcher& searcher);

clients::Reply on_prompt(HookCall& hook);

// Adds the notes for this turn's prompt to a reply, if its translation has come since.
clients::Reply with_translated_recall(HookCall& hook, clients::Reply reply);

clients::Reply before_tool(HookCall& hook);
clients::Reply after_tool(HookCall& hook);

// The reason to deny an agent's edit: given once for each file of current truth in a context. An edit
// that then goes ahead makes the page count as unreviewed. Empty if the edit may run.
std::string guard_edit(HookCall& hook, const std::vector<fs::path>& files);

// If the whole of a person's prompt is one of a person's commands, such as `bellek approve 3f2a`,
// carries it out. The reply shows the result to the person, and tells the model that it is done.
std::optional<clients::Reply> run_typed_command(HookCall& hook);

}  // namespace bellek::session
