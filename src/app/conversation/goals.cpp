#include "app/conversation/goals.hpp"

#include "app/conversation/session_ids.hpp"
#include "util/clock.hpp"

namespace bellek::app {
namespace {

using state::Conversations;
using state::Goal;
using enum Goal::Status;

constexpr std::string_view k_how_to_set = "a person sets one with `bellek goal set TEXT`";

Result<Goal> changed_goal(const Workspace& workspace, std::optional<Goal> goal, const GoalRequest& request) {
  const std::int64_t now = util::now();
  if (request.action == "set") return steering::new_goal(request.text, workspace.config(), now);
  if (!goal) return fail(Fault::missing, "this conversation has no goal; {}", k_how_to_set);
  if (request.action == "done") {
    steering::change_status(*goal, done, "", now);
  } else if (!steering::is_unfinished(*goal)) {
    // Or an agent could undo the limit that ended it.
    return fail(Fault::invalid, "the goal is over ({}); {}", steering::describe(*goal), k_how_to_set);
  } else if (request.action == "clear") {
    steering::change_status(*goal, ended, "it was cleared", now);
  } else if (request.action == "pause") {
    steering::change_status(*goal, paused, request.text, now);
  } else {
    steering::change_status(*goal, open, "", now);
  }
  return *goal;
}

Output shown(const std::optional<Goal>& goal) {
  Output out{.data = goal_data(goal)};
  if (!goal) {
    out.line("This conversation has no goal.");
    return out;
  }
  out.line("Goal ({}): {}", steering::describe(*goal), goal->text);
  if (goal->status == paused) out.line("The person's `continue` or `devam` resumes it.");
  return out;
}

}  // namespace

Json goal_data(const std::optional<Goal>& goal) {
  if (!goal) return {{"text", nullptr}, {"status", "none"}};
  return {{"text", goal->text},
          {"status", steering::name_of(goal->status)},
          {"reason", goal->reason},
          {"continuations", goal->continuations},
          {"continuation_limit", goal->continuation_limit},
          {"seconds_spent", steering::seconds_spent(*goal, util::now())},
          {"seconds_limit", goal->seconds_limit}};
}

Result<Output> run_goal(const Workspace& workspace, const GoalRequest& request) {
  TRY(check_not_abbreviated(workspace, request.session));
  if (request.action == "show")
    return shown(
        TRY(workspace.read_state<Conversations>([&](auto& table) { return table.goal(request.session); })));
  Output out;
  TRY(workspace.write_state([&](util::Database& database) -> Result<> {
    Conversations conversations(database);
    const Goal goal = TRY(changed_goal(workspace, TRY(conversations.goal(request.session)), request));
    out = shown(goal);
    if (request.action == "set" && !workspace.in_hook() && !TRY(conversations.presence(request.session)))
      out.warn("no hook has heard of that conversation yet; `bellek status` lists the ids");
    return conversations.set_goal(request.session, goal);
  }));
  return out;
}

}  // namespace bellek::app
