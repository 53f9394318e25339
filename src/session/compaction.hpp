#pragma once

#include "session/hook_call.hpp"
#include "steering/conversation_state.hpp"

// Builds the text that is injected after a compaction: the goal, the plan, the rules that were in use, a
// short briefing, and the cap, which is a recap of the conversation in its own words.
//
// A client limits each hook's output to 10,000 bytes, so the text is split into three parts. Most clients run
// three hook entries at once, one for each part. Each entry computes the same layout, from nothing that
// another entry changes, and prints its own part. The first part can stand alone, and the others carry the
// rules and the recap for which it had no room. A client that accepts a longer reply gets all parts in one.
//
// Some clients send no event for a compaction. For those, the hooks find it in the transcript.
namespace bellek::session {

// How many parts of clients::k_context_limit bytes one reply can hold.
size_t parts_at_once(const HookCall& hook);

// The hook's event as a compaction that the client reports.
steering::Compacted reported_compaction(const HookCall& hook);
// A compaction that the transcript has gained. Only one hook is told of it.
std::optional<steering::Compacted> compaction_in_transcript(HookCall& hook);

// Suggests as much of the text as the hook's reply can hold, behind what is suggested already.
void restore_context(HookCall& hook);
// What a further hook entry prints. `part` is at least 2.
std::string further_part(HookCall& hook, size_t part);

}  // namespace bellek::session
