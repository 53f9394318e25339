#include "app/conversation/course.hpp"

#include "app/conversation/goals.hpp"
#include "app/frame.hpp"
#include "steering/goal.hpp"
#include "util/text.hpp"

namespace bellek::app {
namespace {

using state::Conversations;
using state::Goal;
using steering::Plan;
using enum Goal::Status;

constexpr size_t k_reason_bytes = 400;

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

}  // namespace

std::string Course::text(std::string_view session, size_t goal_bytes, size_t stepper_bytes) const {
  std::vector<std::string> lines;
  if (goal) {
    lines.push_back(fmt::format("The person's goal ({}): {}",
                                util::shorten(steering::describe(*goal), k_reason_bytes),
                                util::shorten(goal->text, goal_bytes)));
  }
  if (plan.current() != nullptr || (goal && !plan.steps().empty()))
    lines.push_back("Your plan: " + plan.stepper(stepper_bytes));
  if (goal) lines.push_back(goal_advice(*goal, session, home));
  return disarmed(fmt::to_string(fmt::join(lines, "\n")));
}

Result<Course> load_course(Conversations& conversations, std::string_view session) {
  Course course{TRY(conversations.goal(session)), Plan::parse(TRY(conversations.plan(session)))};
  if (course.goal && !steering::is_unfinished(*course.goal)) course.goal.reset();
  return course;
}

}  // namespace bellek::app
