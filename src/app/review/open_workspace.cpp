#include "app/review/open_workspace.hpp"

#include "app/review/store_writer.hpp"
#include "store/scaffold.hpp"

namespace bellek::app {

Result<Workspace> open_workspace(const fs::path& folder, const Access& access) {
  const auto project = store::find_project(folder);
  if (!project) {
    const auto unmade = store::project_to_create(folder);
    const auto visible = store::check_not_left_out(unmade, unmade.store_name);
    if (!visible) return fail(Fault::missing, "{}", visible.error().message);
    return fail(Fault::missing, "{} is in no project with a store; run `bellek init` there",
                util::resolved(folder).string());
  }
  TRY(access.check(project->root));
  Workspace workspace(*project, false, access);
  if (const auto completed = complete_interrupted_change(workspace); !completed)
    workspace.count_failure(state::FailureKind::state, completed.error());
  return workspace;
}

}  // namespace bellek::app
