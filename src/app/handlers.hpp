#pragma once

#include "app/hook_call.hpp"
#include "app/searcher.hpp"

// One function for each kind of event, and what several of them share.
namespace bellek::app {

clients::Reply on_session_start(HookCall& hook);
clients::Reply on_prompt(HookCall& hook);
clients::Reply before_tool(HookCall& hook);
clients::Reply after_tool(HookCall& hook);
clients::Reply on_stop(HookCall& hook);

// Adds the notes for this turn's prompt to a reply, if its translation has come since.
clients::Reply with_translated_recall(HookCall& hook, clients::Reply reply);

// Changed pages past this are left to the indexer, as after pulling thousands of them.
inline constexpr size_t k_page_byte_limit = size_t{4} << 20U;

// Queues markers from the transcript and from the payload, since neither is complete alone.
void capture_markers(HookCall& hook);
// Call it last, so that the indexer does not compete with the prompt.
void start_indexing(HookCall& hook, const Searcher& searcher, clients::Reply& reply);
// For a context that begins.
std::string briefing_for(HookCall& hook, const Searcher& searcher);

}  // namespace bellek::app
