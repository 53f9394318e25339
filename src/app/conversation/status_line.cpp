#include "app/conversation/status_line.hpp"

#include "app/conversation/course.hpp"
#include "app/intake/queue.hpp"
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
  const auto [learnings, candidates] = TRY(count_waiting(database));
  if (learnings > 0) parts.push_back(fmt::format("{} queued", learnings));
  if (candidates > 0) parts.push_back(fmt::format("{} to review", candidates));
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
  const std::string line = fmt::to_string(fmt::join(parts, " · "));
  return {line + '\n', {{"line", line}}};
}

}  // namespace bellek::app
