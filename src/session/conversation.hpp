#pragma once

#include "session/hook_call.hpp"
#include "steering/goal_and_plan.hpp"
#include "workspace/places.hpp"

// What the hooks read and record about their conversation: its state, goal, plan and activity. Only the main
// agent has a state, a goal and a plan; a subagent's hooks record only its activity.
namespace bellek::session {

steering::ConversationState state_of(HookCall& hook);
// Runs the conversation's state machine, stores the new state, and notes that the agent was heard of.
steering::Transition advance(HookCall& hook, const steering::ConversationEvent& event);
// A subagent's work keeps its conversation listed as live.
void note_subagent_at_work(HookCall& hook);
// Who the hook's agent is and where it works, as of now.
state::Presence presence_of(const HookCall& hook, steering::Phase phase);

steering::GoalAndPlan goal_and_plan(HookCall& hook);
// The same, less the steps and the goal that came only from turns which the person has since taken back. No
// client tells a hook of a rewind, so this reads the transcript. It is for the moments when bellek is about
// to remind the agent of them: after a compaction, and at a stop under a goal.
steering::GoalAndPlan goal_and_plan_after_rewinds(HookCall& hook);

// The plan if it has moved since the person last saw it. It then counts as shown.
std::optional<steering::Plan> take_moved_plan(HookCall& hook);
void follow_todos(HookCall& hook, const clients::TodoUpdate& todos);
// Clears the plan if the person's prompt says to.
void cancel_plan_if_asked(HookCall& hook);

// A hash that changes when the files of the agent's worktree, its HEAD or the plan's step do. It asks git, so
// it is not for a prompt's or a tool's hook.
std::uint64_t progress_mark(HookCall& hook, const steering::Plan& plan);

void note_edits(HookCall& hook, const std::vector<Place>& files);
// Records the agent's answer for `bellek log`, with the notice that bellek has for the person.
void note_end_of_turn(HookCall& hook);
// Tells a context, once, that another agent has just edited one of the files.
std::string warn_of_others(HookCall& hook, const std::vector<Place>& files);

}  // namespace bellek::session
