#pragma once

#include "clients/reply.hpp"
#include "session/hook_call.hpp"
#include "steering/goal_and_plan.hpp"
#include "steering/plan.hpp"
#include "steering/rulebook.hpp"

// What the hooks do with a conversation's goal, plan and rules. A subagent has only rules.
namespace bellek::session {

steering::GoalAndPlan course_of(HookCall& hook);

// The rules that this context does not hold yet, of `rules` and those that they cite.
std::string give_unseen_rules(HookCall& hook, const steering::Rules& rules, size_t bytes);

// If the plan has moved: shows the person the stepper, and returns the rules of its step.
steering::Rules announce_step(HookCall& hook, clients::Reply& reply);
void follow_todos(HookCall& hook, const clients::TodoUpdate& todos);

// A person's prompt may cancel the plan, pause the goal, after an interrupt, or resume it.
void steer_by_prompt(HookCall& hook, clients::Reply& reply);
// At Stop: sends the agent on, or says why the goal has ended.
clients::Reply drive_goal(HookCall& hook);

// The conversation's course, less the steps and the goal that came only from turns that the person has since
// taken back. No client tells a hook of a rewind, so this reads the transcript, and is for the moments when
// bellek is about to give the course to the agent again: after a compaction, and at a stop under a goal.
steering::GoalAndPlan course_after_rewinds(HookCall& hook);

// A hash that changes when the files of the agent's worktree, its HEAD or the plan's step do. It asks
// git, so it is not for a prompt's or a tool's hook.
std::uint64_t progress_mark(HookCall& hook, const steering::Plan& plan);

}  // namespace bellek::session
