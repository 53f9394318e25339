#include "steering/goal.hpp"

#include <algorithm>
#include <cmath>

#include "store/secrets.hpp"
#include "util/text.hpp"

namespace bellek::steering {
namespace {

using enum Goal::Status;

constexpr std::int64_t k_stall_limit = 3;
constexpr double k_hour = 3600;
constexpr size_t k_reason_bytes = 500;

std::string clean(std::string_view text) {
  return std::string(util::trim(store::sanitised(text)));
}

}  // namespace

Result<Goal> new_goal(std::string_view text, const store::Config& limits, std::int64_t now) {
  if (text.size() > k_goal_bytes) {
    return fail(Fault::misuse, "a goal is at most {} bytes; put the details in a file and name that",
                k_goal_bytes);
  }
  if (clean(text).empty()) return fail(Fault::misuse, "say what the goal is: bellek goal set TEXT");
  return Goal{.text = clean(text),
              .continuation_limit = limits.goal_continuations,
              .seconds_limit = std::llround(limits.goal_hours * k_hour),
              .since = now};
}

std::int64_t seconds_spent(const Goal& goal, std::int64_t now) {
  return goal.seconds_spent + (goal.status == open ? std::max<std::int64_t>(0, now - goal.since) : 0);
}

void change_status(Goal& goal, Goal::Status status, std::string_view reason, std::int64_t now) {
  goal.seconds_spent = seconds_spent(goal, now);
  goal.since = now;
  goal.status = status;
  goal.reason = util::shorten(util::one_line(clean(reason)), k_reason_bytes);
}

bool is_unfinished(const Goal& goal) {
  return goal.status != done && goal.status != ended;
}

void continue_or_end(Goal& goal, std::uint64_t progress, std::int64_t now) {
  goal.stalls = goal.continuations > 0 && progress == goal.progress ? goal.stalls + 1 : 0;
  goal.progress = progress;
  std::string reason;
  if (goal.stalls >= k_stall_limit) {
    reason = fmt::format("it stalled: in {} continuations neither the files, HEAD nor the step changed",
                         k_stall_limit);
  } else if (goal.continuations >= goal.continuation_limit) {
    reason = "it used its budget of " +
             util::counted(static_cast<size_t>(goal.continuation_limit), "continuation");
  } else if (seconds_spent(goal, now) >= goal.seconds_limit) {
    reason =
        fmt::format("it used its budget of {:.3g} hours", static_cast<double>(goal.seconds_limit) / k_hour);
  }
  if (reason.empty()) {
    ++goal.continuations;
  } else {
    change_status(goal, ended, reason, now);
  }
}

std::string_view name_of(Goal::Status status) {
  if (status == open) return "open";
  if (status == done) return "done";
  return status == ended ? "ended" : "paused";
}

std::string describe(const Goal& goal) {
  if (goal.status == open)
    return fmt::format("open, {} of {} continuations", goal.continuations, goal.continuation_limit);
  return fmt::format("{}{}{}", name_of(goal.status), goal.reason.empty() ? "" : ": ", goal.reason);
}

}  // namespace bellek::steering
