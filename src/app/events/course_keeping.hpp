#pragma once

#include "app/conversation/course.hpp"
#include "app/events/hook_call.hpp"
#include "clients/reply.hpp"
#include "steering/plan.hpp"
#include "steering/rulebook.hpp"

// What the hooks do with a conversation's goal, plan and rules. A subagent has only rules.
namespace bellek::app {

Course course_of(HookCall& hook);

// The rules that this context does not hold yet, of `rules` and those that they cite.
std::string give_unseen_rules(HookCall& hook, const steering::Rules& rules, size_t bytes);

// If the plan has moved: shows the person the stepper, and returns the rules of its step.
steering::Rules announce_step(HookCall& hook, clients::Reply& reply);
void follow_todos(HookCall& hook, const clients::TodoUpdate& todos);

// A person's prompt may cancel the plan, pause the goal, after an interrupt, or resume it.
void steer_by_prompt(HookCall& hook, clients::Reply& reply);
// At Stop: sends the agent on, or says why the goal has ended.
clients::Reply drive_goal(HookCall& hook);

}  // namespace bellek::app
