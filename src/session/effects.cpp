#include <cassert>

#include "session/compaction.hpp"
#include "session/handlers.hpp"

namespace bellek::session {
namespace {

using steering::GoalNews;

constexpr size_t k_long_stepper_bytes = 1500;
constexpr size_t k_short_stepper_bytes = 400;

constexpr const char* k_halt_message =
    "bellek stopped the agent after the compaction, as stop_after_compaction asks. Your next prompt resumes "
    "it, with its goal, plan, rules and your earlier words.";

std::string goal_text(HookCall& hook, size_t stepper_bytes) {
  return goal_and_plan(hook).text(hook.context.session, steering::k_goal_bytes, stepper_bytes);
}

// What the person is shown, if anything.
std::string notice_of(HookCall& hook, GoalNews news, const steering::Goal& goal) {
  if (news == GoalNews::resumed) return "bellek: the goal is resumed.";
  if (news == GoalNews::interrupted)
    return "bellek: the interrupt paused the goal; `continue` or `devam` resumes it.";
  if (news == GoalNews::ended)
    return fmt::format("bellek: the goal has ended, because {}. `bellek goal set` starts another.",
                       goal.reason);
  if (news == GoalNews::waits && hook.is_first(fmt::format("waits at {}", goal.continuations)))
    return "bellek: the goal waits until the agent's background tasks end.";
  return {};
}

// The agent hears of a pause once.
bool needs_reminder(HookCall& hook, GoalNews news, const steering::Goal& goal) {
  const bool is_paused = news == GoalNews::interrupted || news == GoalNews::still_paused;
  return news == GoalNews::resumed || (is_paused && hook.is_first(fmt::format("paused at {}", goal.since)));
}

}  // namespace

void announce_step(HookCall& hook) {
  const auto plan = take_moved_plan(hook);
  if (!plan) return;
  add_paragraph(hook.reply.notice, plan->stepper(k_short_stepper_bytes));
  if (plan->current() != nullptr) recall_for_task(hook, plan->current()->text, "the plan's step");
}

steering::Effects react_to(HookCall& hook, const steering::ConversationEvent& event) {
  const auto [state, effects] = advance(hook, event);
  if (effects.restore_context) restore_context(hook);
  if (effects.halt) hook.reply.halt = k_halt_message;
  if (effects.news == GoalNews::none) return effects;

  assert(state.goal);
  add_paragraph(hook.reply.notice, notice_of(hook, effects.news, *state.goal));
  // The restored context has the goal already.
  if (needs_reminder(hook, effects.news, *state.goal) && !effects.restore_context)
    hook.suggested.say(Cause::goal, goal_text(hook, k_short_stepper_bytes));
  if (effects.news == GoalNews::continues)
    hook.reply.go_on =
        fmt::format("{} Keep working.\n{}", clients::k_go_on_start, goal_text(hook, k_long_stepper_bytes));
  return effects;
}

}  // namespace bellek::session
