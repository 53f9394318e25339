#include "session/steering.hpp"

#include "steering/goal.hpp"
#include "steering/orders.hpp"
#include "steering/rule_text.hpp"
#include "util/clock.hpp"
#include "util/text.hpp"
#include "workspace/frame.hpp"

namespace bellek::session {
namespace {

using state::Conversations;
using state::Goal;
using steering::Plan;
using enum Goal::Status;

constexpr size_t k_stepper_bytes = 1500;
constexpr size_t k_notice_bytes = 400;

// Changes the goal as it is stored at that moment, if it is still unfinished. False if nothing was stored.
template <typename Change>
bool update_goal(HookCall& hook, steering::GoalAndPlan& course, Change change) {
  return hook.write<Conversations>([&](Conversations& conversations) -> Result<> {
    course.goal = TRY(steering::load_goal_and_plan(conversations, hook.context.session)).goal;
    if (!course.goal) return {};
    change(*course.goal);
    return conversations.set_goal(hook.context.session, *course.goal);
  }) && course.goal;
}

}  // namespace

steering::GoalAndPlan course_of(HookCall& hook) {
  if (!hook.is_main_agent()) return {};
  steering::GoalAndPlan course = hook.read<Conversations>(
      [&](auto& table) { return steering::load_goal_and_plan(table, hook.context.session); });
  if (course.goal && !hook.workspace.holds(hook.event.cwd)) course.home = hook.workspace.project().root;
  return course;
}

std::string give_unseen_rules(HookCall& hook, const steering::Rules& rules, size_t bytes) {
  if (rules.empty()) return {};
  const store::Project& project = hook.workspace.project();
  const steering::Rulebook& book = hook.rules();
  steering::Rules unseen = book.closure(rules);
  if (hook.database() != nullptr)
    unseen = steering::unseen_rules(*hook.database(), hook.context, book, rules).value_or(unseen);
  if (unseen.empty()) return {};
  std::string text;
  // Asked again in the transaction, so that two hooks at once speak once.
  const bool is_recorded = hook.write<util::Database>([&](util::Database& database) -> Result<> {
    const steering::Rules still_unseen = TRY(steering::unseen_rules(database, hook.context, book, rules));
    text = TRY(steering::give_rules(project, database, hook.context, still_unseen, bytes)).text;
    return {};
  });
  // A repeat is better than silence.
  return is_recorded ? text : steering::render_rules(project, unseen, bytes).text;
}

steering::Rules announce_step(HookCall& hook, clients::Reply& reply) {
  const std::string& session = hook.context.session;
  if (!hook.is_main_agent() ||
      !hook.read<Conversations>([&](auto& table) { return table.has_unshown_plan(session); }))
    return {};
  Plan plan;
  hook.write<Conversations>([&](Conversations& conversations) {
    return conversations.plan(session).and_then([&](const std::string& stored) {
      plan = Plan::parse(stored);
      return conversations.mark_plan_shown(session);
    });
  });
  add_paragraph(reply.notice, plan.stepper(k_notice_bytes));
  return plan.current() != nullptr ? hook.rules().called_for(plan.current()->text) : steering::Rules();
}

void follow_todos(HookCall& hook, const clients::TodoUpdate& todos) {
  if (!hook.is_main_agent()) return;
  hook.write<Conversations>([&](Conversations& conversations) -> Result<> {
    const std::string before = TRY(conversations.plan(hook.context.session));
    Plan plan = Plan::parse(before);
    plan.follow(todos);
    return plan.serialise() == before ? Result<>()
                                      : conversations.set_plan(hook.context.session, plan.serialise());
  });
}

void steer_by_prompt(HookCall& hook, clients::Reply& reply) {
  steering::GoalAndPlan course = course_of(hook);
  if (course.plan.current() != nullptr && steering::cancels_plan(hook.event.prompt)) {
    course.plan = Plan();
    if (hook.write<Conversations>([&](auto& table) { return table.set_plan(hook.context.session, ""); }))
      add_paragraph(reply.notice, "bellek: the plan is cleared.");
  }
  if (!course.goal) return;
  const std::int64_t now = util::now();
  const Goal::Status before = course.goal->status;
  const bool resumes = before == halted || steering::asks_to_resume(hook.event.prompt);
  const bool is_interrupted = before == open && clients::was_interrupted(hook.client, hook.event);
  if (before == open && !is_interrupted) return;
  // No hook runs at an interrupt, so the clock stops where the agent was last heard of.
  const auto presence = hook.presence();
  const bool is_stored = update_goal(hook, course, [&](Goal& goal) {
    if (is_interrupted)
      steering::change_status(goal, paused, "the person interrupted", presence ? presence->seen_at : now);
    if (!resumes) return;
    steering::change_status(goal, open, "", now);
    goal.stalls = 0;
  });
  if (!is_stored) return;
  if (resumes) add_paragraph(reply.notice, "bellek: the goal is resumed.");
  if (!resumes && is_interrupted)
    add_paragraph(reply.notice, "bellek: the interrupt paused the goal; `continue` or `devam` resumes it.");
  const bool is_news = resumes || hook.is_first(fmt::format("paused at {}", course.goal->since));
  if (is_news)
    add_paragraph(reply.context, course.text(hook.context.session, steering::k_goal_bytes, k_notice_bytes));
}

clients::Reply drive_goal(HookCall& hook) {
  steering::GoalAndPlan course = course_of(hook);
  const auto is_open = [&] { return course.goal && course.goal->status == open; };
  if (!is_open() || clients::has_own_goal(hook.client, hook.event)) return {};
  course = course_after_rewinds(hook);
  if (!is_open()) return {.notice = "bellek: the goal has ended, because you rewound past it."};
  if (hook.event.has_background_tasks) {
    const bool is_news = hook.is_first(fmt::format("waits at {}", course.goal->continuations));
    return {.notice = is_news ? "bellek: the goal waits until the agent's background tasks end." : ""};
  }
  const std::uint64_t progress = progress_mark(hook, course.plan);
  // An agent goes on only if that was counted, so no fault can keep it in a loop.
  bool was_open = false;
  const bool is_stored = update_goal(hook, course, [&](Goal& goal) {
    was_open = goal.status == open;
    if (was_open) steering::continue_or_end(goal, progress, util::now());
  });
  if (!is_stored || !was_open) return {};
  if (!is_open()) {
    return {.notice = fmt::format("bellek: the goal has ended, because {}. `bellek goal set` starts another.",
                                  course.goal->reason)};
  }
  return {.go_on = fmt::format("{} Keep working.\n{}", clients::k_go_on_start,
                               course.text(hook.context.session, steering::k_goal_bytes, k_stepper_bytes))};
}

}  // namespace bellek::session
