#pragma once

#include "app/events/hook_call.hpp"
#include "app/output.hpp"
#include "app/places.hpp"

// Who is at work, and what they did. None of it reaches another agent's hooks but that a file was edited.
namespace bellek::app {

state::Presence presence_now(const HookCall& hook, state::Presence::Phase phase);
// Returns the phase that the conversation was in. One that awaits a prompt after a compaction stays.
state::Presence::Phase note_presence(HookCall& hook, state::Presence::Phase phase);
void note_edits(HookCall& hook, const std::vector<Place>& files);
// `aside` is what bellek itself has to add to the agent's answer.
void note_end_of_turn(HookCall& hook, std::string_view aside);

// Tells a context, once, that another agent has just edited one of the files.
std::string warn_of_others(HookCall& hook, const std::vector<Place>& files);

// The latest turns, newest first, of one conversation or of all.
Result<Output> activity_log(const Workspace& workspace, std::string_view session, size_t limit);
// Each with its goal, step and last activity.
Result<Output> live_agents(const Workspace& workspace);

}  // namespace bellek::app
