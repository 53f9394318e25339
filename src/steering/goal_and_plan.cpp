#include "steering/goal_and_plan.hpp"

#include <algorithm>
#include <cassert>

#include "clients/client.hpp"
#include "state/conversations.hpp"
#include "steering/conversation_state.hpp"
#include "steering/rule_text.hpp"
#include "util/clock.hpp"
#include "util/text.hpp"
#include "workspace/frame.hpp"
#include "workspace/marks.hpp"

namespace bellek::steering {
namespace {

using state::Conversations;
using enum Goal::Status;

constexpr size_t k_status_bytes = 400;

std::string goal_advice(const Goal& goal, std::string_view session, const fs::path& home) {
  const std::string id =
      util::shell_quote(session) + (home.empty() ? "" : " -C " + util::shell_quote(home.string()));
  if (goal.status != open) {
    return fmt::format(
        "Leave it until the person says to go on, or gives the answer that it waits for; then run "
        "`bellek goal resume --session {}`.",
        id);
  }
  return fmt::format(
      "Once it is met, run `bellek goal done --session {0}`. If you need the person's answer, ask, and run "
      "`bellek goal pause --session {0} --reason \"…\"`. bellek's `goal` tool does the same.",
      id);
}

constexpr std::string_view k_how_to_set = "a person sets one with `bellek goal set TEXT`";

constexpr size_t k_rule_bytes = 8000;
constexpr size_t k_listed_plans = 10;
constexpr size_t k_listed_stepper_bytes = 160;

Result<Plan> plan_to_adopt(Conversations& conversations, const PlanRequest& request) {
  if (request.steps.size() > 1) return fail(Fault::misuse, "adopt takes one conversation's id");
  if (!request.steps.empty()) {
    Plan plan = Plan::parse(TRY(conversations.plan(request.steps.front())));
    if (!plan.steps().empty()) return plan;
    return fail(Fault::missing, "conversation {} has no plan; `bellek status` lists the ids",
                util::shorten(request.steps.front(), k_session_id_bytes));
  }
  std::vector<std::string> choices;
  Plan only;
  for (const auto& other : TRY(conversations.planners())) {
    Plan plan = Plan::parse(TRY(conversations.plan(other)));
    if (other == request.session || plan.current() == nullptr || choices.size() == k_listed_plans) continue;
    choices.push_back(fmt::format("  {}  {}", other, plan.stepper(k_listed_stepper_bytes)));
    only = std::move(plan);
  }
  if (choices.empty()) return fail(Fault::missing, "no other conversation has an unfinished plan");
  if (choices.size() == 1) return only;
  return fail(Fault::invalid,
              "several conversations have an unfinished plan; name one with `plan adopt ID`:\n{}",
              fmt::join(choices, "\n"));
}

Result<Plan> changed_plan(Conversations& conversations, const PlanRequest& request) {
  const PlanAction action = request.action;
  if (action == PlanAction::adopt) {
    Plan plan = TRY(plan_to_adopt(conversations, request));
    plan.forget_ids();
    return plan;
  }
  Plan plan = action == PlanAction::set || action == PlanAction::clear
                  ? Plan()
                  : Plan::parse(TRY(conversations.plan(request.session)));
  if (action == PlanAction::set || action == PlanAction::add) TRY(plan.add(request.steps));
  if (action == PlanAction::next || action == PlanAction::skip)
    TRY(plan.close_current(action == PlanAction::next ? Step::Status::done : Step::Status::skipped));
  return plan;
}

Result<std::string> rules_of_step(const Workspace& workspace, util::Database& database, const Rulebook& book,
                                  const PlanRequest& request, const Plan& plan) {
  if (plan.current() == nullptr) return "";
  const Rules called = book.called_for(plan.current()->text);
  if (!request.by_agent) return render_rules(workspace.project(), book.closure(called), k_rule_bytes).text;
  const state::Context context{request.session};
  const Rules unseen = TRY(unseen_rules(database, context, book, called));
  return TRY(give_rules(workspace.project(), database, context, unseen, k_rule_bytes)).text;
}

}  // namespace

std::string GoalAndPlan::text(std::string_view session, size_t goal_bytes, size_t stepper_bytes) const {
  std::vector<std::string> lines;
  if (goal) {
    lines.push_back(fmt::format("The person's goal ({}): {}", util::shorten(describe(*goal), k_status_bytes),
                                util::shorten(goal->text, goal_bytes)));
  }
  if (plan.current() != nullptr || (goal && !plan.steps().empty()))
    lines.push_back("Your plan: " + plan.stepper(stepper_bytes));
  if (goal) lines.push_back(goal_advice(*goal, session, home));
  return disarmed(fmt::to_string(fmt::join(lines, "\n")));
}

Result<GoalAndPlan> load_goal_and_plan(Conversations& conversations, std::string_view session) {
  GoalAndPlan loaded;
  loaded.goal = TRY(conversations.goal(session));
  loaded.plan = Plan::parse(TRY(conversations.plan(session)));
  if (loaded.goal && !is_unfinished(*loaded.goal)) loaded.goal.reset();
  return loaded;
}

Result<GoalChange> change_goal(const Workspace& workspace, std::string_view session,
                               const ConversationEvent& event) {
  assert(std::holds_alternative<GoalSet>(event) || std::holds_alternative<GoalCommand>(event));
  TRY(check_not_abbreviated(workspace, session));
  GoalChange change;
  TRY(workspace.write_state([&](util::Database& database) -> Result<> {
    Conversations conversations(database);
    const auto [after, effects] = step({.goal = TRY(conversations.goal(session))}, event, util::now(), false);
    if (!after.goal) return fail(Fault::missing, "this conversation has no goal; {}", k_how_to_set);
    if (effects.news == GoalNews::refused)
      return fail(Fault::invalid, "the goal is over ({}); {}", describe(*after.goal), k_how_to_set);
    change = {*after.goal, TRY(conversations.presence(session)).has_value()};
    return conversations.set_goal(session, change.goal);
  }));
  return change;
}

Result<std::optional<Goal>> goal_of(const Workspace& workspace, std::string_view session) {
  TRY(check_not_abbreviated(workspace, session));
  return workspace.read_state<Conversations>([&](auto& table) { return table.goal(session); });
}

Result<PlanChange> change_plan(const Workspace& workspace, const PlanRequest& request) {
  TRY(check_not_abbreviated(workspace, request.session));
  const Rulebook book(workspace.project());
  PlanChange change;
  TRY(workspace.write_state([&](util::Database& database) -> Result<> {
    Conversations conversations(database);
    change.plan = TRY(changed_plan(conversations, request));
    change.rules = TRY(rules_of_step(workspace, database, book, request, change.plan));
    return conversations.set_plan(request.session, change.plan.serialise());
  }));
  return change;
}

Result<Plan> plan_of(const Workspace& workspace, std::string_view session) {
  TRY(check_not_abbreviated(workspace, session));
  return Plan::parse(
      TRY(workspace.read_state<Conversations>([&](auto& table) { return table.plan(session); })));
}

Result<std::string> session_named(std::string_view given) {
  std::string session(
      util::trim(given.empty() ? clients::session_of_shell().value_or("") : std::string(given)));
  if (session.empty()) {
    return fail(
        Fault::misuse,
        "this belongs to one conversation, so name it with --session ID; an agent's briefing gives its "
        "id, and `bellek status` lists them");
  }
  if (session.size() > k_session_id_bytes || session != util::one_line(util::printable(session)))
    return fail(Fault::misuse, "that is not a conversation's id");
  return session;
}

Result<> check_not_subagent(std::string_view session) {
  if (!clients::inside_agent_shell() ||
      !may_be_subagent(clients::session_of_shell().value_or(std::string(session))))
    return {};
  return fail(
      Fault::invalid,
      "{} If you are the main agent, a subagent is using the shell too: run this command alone and in "
      "plain words, or use bellek's MCP tool",
      k_not_for_subagents);
}

Result<> check_not_abbreviated(const Workspace& workspace, std::string_view session) {
  constexpr size_t shortest = 6;
  constexpr size_t missing = 8;
  if (session.size() < shortest) return {};
  const auto known =
      workspace.read_state<state::Conversations>([](auto& table) { return table.seen_since(0); });
  if (!known || std::ranges::count(*known, session, &state::Presence::session) > 0) return {};
  for (const auto& other : *known) {
    if (other.session.size() >= session.size() + missing &&
        (other.session.starts_with(session) || other.session.ends_with(session)))
      return fail(Fault::misuse, "give the conversation's whole id, such as {}", other.session);
  }
  return {};
}

}  // namespace bellek::steering
