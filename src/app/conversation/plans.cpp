#include "app/conversation/plans.hpp"

#include <algorithm>

#include "app/conversation/rules.hpp"
#include "app/conversation/session_ids.hpp"
#include "state/conversations.hpp"
#include "util/text.hpp"

namespace bellek::app {
namespace {

using state::Conversations;
using steering::Plan;
using enum steering::Step::Status;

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
  const std::string& action = request.action;
  if (action == "adopt") {
    Plan plan = TRY(plan_to_adopt(conversations, request));
    plan.forget_ids();
    return plan;
  }
  Plan plan =
      action == "set" || action == "clear" ? Plan() : Plan::parse(TRY(conversations.plan(request.session)));
  if (action == "set" || action == "add") TRY(plan.add(request.steps));
  if (action == "next" || action == "skip") TRY(plan.close_current(action == "next" ? done : skipped));
  return plan;
}

Result<std::string> rules_of_step(const Workspace& workspace, util::Database& database,
                                  const steering::Rulebook& book, const PlanRequest& request,
                                  const Plan& plan) {
  if (plan.current() == nullptr) return "";
  const steering::Rules called = book.called_for(plan.current()->text);
  if (!request.by_agent) return render_rules(workspace.project(), book.closure(called), k_rule_bytes).text;
  const state::Context context{request.session};
  const steering::Rules unseen = TRY(unseen_rules(database, context, book, called));
  return TRY(give_rules(workspace.project(), database, context, unseen, k_rule_bytes)).text;
}

Output shown(const Plan& plan) {
  Output out{.data = plan_data(plan)};
  out.line("{}", plan.steps().empty() ? "This conversation has no plan." : plan.stepper());
  return out;
}

}  // namespace

Json plan_data(const Plan& plan) {
  Json steps = Json::array();
  for (const auto& step : plan.steps())
    steps.push_back({{"text", step.text}, {"status", name_of(step.status)}});
  return {{"steps", steps},
          {"closed", plan.closed_count()},
          {"current", plan.current() != nullptr ? Json(plan.current()->text) : Json()},
          {"stepper", plan.stepper()}};
}

Result<Output> run_plan(const Workspace& workspace, const PlanRequest& request) {
  TRY(check_not_abbreviated(workspace, request.session));
  if (request.action == "show") {
    return shown(Plan::parse(
        TRY(workspace.read_state<Conversations>([&](auto& table) { return table.plan(request.session); }))));
  }
  const steering::Rulebook book(workspace.project());
  Output out;
  TRY(workspace.write_state([&](util::Database& database) -> Result<> {
    Conversations conversations(database);
    const Plan plan = TRY(changed_plan(conversations, request));
    out = shown(plan);
    const std::string rules = TRY(rules_of_step(workspace, database, book, request, plan));
    if (!rules.empty()) out.line("\n{}", rules);
    out.data["rules"] = rules;
    return conversations.set_plan(request.session, plan.serialise());
  }));
  return out;
}

}  // namespace bellek::app
