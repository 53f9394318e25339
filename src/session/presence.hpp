#pragma once

#include "session/hook_call.hpp"
#include "workspace/places.hpp"

// What the hooks record of an agent's work. None of it reaches another's hooks but that a file was edited.
namespace bellek::session {

state::Presence presence_now(const HookCall& hook, state::Presence::Phase phase);
// Returns the phase that the conversation was in. One that awaits a prompt after a compaction stays.
state::Presence::Phase note_presence(HookCall& hook, state::Presence::Phase phase);
void note_edits(HookCall& hook, const std::vector<Place>& files);
// `aside` is what bellek itself has to add to the agent's answer.
void note_end_of_turn(HookCall& hook, std::string_view aside);

// Tells a context, once, that another agent has just edited one of the files.
std::string warn_of_others(HookCall& hook, const std::vector<Place>& files);

}  // namespace bellek::session
