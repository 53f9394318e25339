#pragma once

#include "app/events/hook_call.hpp"
#include "app/retrieval/searcher.hpp"
#include "clients/reply.hpp"

namespace bellek::app {

clients::Reply on_session_start(HookCall& hook);

// A prompt does these too.

// Changed pages past this are left to the indexer, as after pulling thousands of them.
inline constexpr size_t k_page_byte_limit = size_t{4} << 20U;

// Call it last, so that the indexer does not compete with the prompt.
void start_indexing(HookCall& hook, const Searcher& searcher, clients::Reply& reply);

// For a context that begins.
std::string briefing_for(HookCall& hook, const Searcher& searcher);

}  // namespace bellek::app
