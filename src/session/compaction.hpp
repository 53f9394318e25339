#pragma once

#include "clients/reply.hpp"
#include "session/hook_call.hpp"

// After a compaction the goal, the stepper, the open rules and the conversation cap meet again.
namespace bellek::session {

// How many parts of clients::k_context_limit bytes one reply can hold.
size_t parts_at_once(const HookCall& hook);

// For a client that sends no event: whether its transcript has gained a compaction. True only once.
bool notice_compaction(HookCall& hook);

// All that one hook entry can hold of it, with the order to stop if the settings ask for that.
clients::Reply after_compaction(HookCall& hook);
// The same for a prompt, behind what that has to say already.
std::string reentry_after(HookCall& hook, std::string_view lead);
// After a tool or at Stop: why the agent stops here, if it could not be stopped at its compaction.
std::string halt_if_due(HookCall& hook);
// What a further hook entry carries, counting from 1. It runs beside the first, and writes nothing.
std::string reentry_part(HookCall& hook, size_t part);

}  // namespace bellek::session
