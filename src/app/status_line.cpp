#include "app/status_line.hpp"

#include "app/course.hpp"
#include "state/queue.hpp"
#include "state/review_log.hpp"
#include "util/text.hpp"

namespace bellek::app {
namespace {

constexpr size_t k_step_bytes = 40;

Result<> add_parts(util::Database& database, std::string_view session, std::vector<std::string>& parts) {
  state::Conversations conversations(database);
  const auto [goal, plan, home] = TRY(load_course(conversations, session));
  if (plan.current() != nullptr) {
    parts.push_back(fmt::format("[{}/{}] ▶ {}", plan.closed_count(), plan.steps().size(),
                                util::shorten(plan.current()->text, k_step_bytes)));
  }
  if (goal) {
    parts.push_back(goal->status == state::Goal::Status::open
                        ? fmt::format("goal {}/{}", goal->continuations, goal->continuation_limit)
                        : "goal paused");
  }
  if (const auto queued = TRY(state::Queue(database).size()); queued > 0)
    parts.push_back(fmt::format("{} queued", queued));
  if (const size_t waiting = TRY(state::ReviewLog(database).candidates(state::k_pending)).size(); waiting > 0)
    parts.push_back(fmt::format("{} to review", waiting));
  return {};
}

}  // namespace

Output status_line(const fs::path& folder, std::string_view session) {
  const auto project = store::find_project(folder);
  if (!project) return {.data = {{"line", ""}}};
  std::vector<std::string> parts{state::is_off(project->state_dir) ? "bellek off" : "bellek"};
  const auto read = Workspace(*project).read_state<util::Database>(
      [&](util::Database& database) { return add_parts(database, session, parts); });
  if (!read) parts.emplace_back("run bellek doctor");
  const std::string line = fmt::format("{}", fmt::join(parts, " · "));
  return {line + '\n', {{"line", line}}};
}

}  // namespace bellek::app
