#pragma once

#include "recall/searcher.hpp"
#include "session/conversation.hpp"

// What each kind of event does. A handler adds to the hook's `proposed` and `reply`.
namespace bellek::session {

void on_session_start(HookCall& hook);
void on_prompt(HookCall& hook);
void before_tool(HookCall& hook);
void after_tool(HookCall& hook);
void on_stop(HookCall& hook);

// Proposes the notes for this turn's prompt, if its translation has come since the prompt's own hook.
void add_translated_recall(HookCall& hook);

// Advances the conversation by an event, and carries out the effects, which it returns.
steering::Effects react_to(HookCall& hook, const steering::Event& event);

// A hook leaves more changed pages than this to the indexer, as after a pull of thousands of them.
inline constexpr size_t k_page_byte_limit = size_t{4} << 20U;

// Call it last, so that the indexer does not compete with the prompt.
void start_indexing(HookCall& hook, const recall::Searcher& searcher);
// Proposes what an agent is told when its context begins.
void add_briefing(HookCall& hook, const recall::Searcher& searcher);

}  // namespace bellek::session
