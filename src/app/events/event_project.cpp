#include "app/events/event_project.hpp"

#include "app/events/course_keeping.hpp"
#include "clients/plugin.hpp"

namespace bellek::app {
namespace {

bool keeps_course(const store::Project& project, std::string_view session) {
  const auto course = Workspace(project, true).read_state<state::Conversations>([&](auto& table) {
    return load_course(table, session);
  });
  return course && (course->goal || course->plan.current() != nullptr);
}

}  // namespace

std::optional<store::Project> project_for(const clients::Client& client, const clients::Event& event,
                                          const fs::path& folder) {
  auto here = store::find_project(folder);
  const fs::path start = clients::starting_folder(client);
  const bool needs_course = event.kind == clients::EventKind::stop || event.compacted;
  if (start.empty() || (here && !needs_course)) return here;
  auto home = store::find_project(start);
  if (!here || !home) return here ? here : home;
  const bool is_kept_at_home = home->state_dir != here->state_dir && keeps_course(*home, event.session) &&
                               !keeps_course(*here, event.session);
  return is_kept_at_home ? home : here;
}

}  // namespace bellek::app
