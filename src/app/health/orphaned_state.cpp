#include "app/health/orphaned_state.hpp"

#include <algorithm>
#include <set>

#include "state/review_log.hpp"
#include "store/local_state.hpp"
#include "util/paths.hpp"
#include "util/text.hpp"

namespace bellek::app {
namespace {

std::set<fs::path> state_dirs_in_use(const Workspace& workspace) {
  std::set<fs::path> used;
  for (const fs::path& top : workspace.repository().worktrees()) {
    const auto checkout = git::find_checkout(top);
    const auto files = git::Repository(top).files();
    if (!checkout || !files) continue;
    for (const auto& file : *files) {
      const std::string_view folder = util::folder_of(file.path);
      if (!util::is_listed(util::file_name_of(folder), ".bellek .atl") || !util::exists(top / folder))
        continue;
      used.insert(store::usual_state_dir((top / folder).parent_path(), *checkout));
    }
  }
  return used;
}

}  // namespace

std::vector<OrphanedState> orphaned_states(const Workspace& workspace) {
  const store::Project& project = workspace.project();
  const auto checkout = git::find_checkout(project.root);
  if (!checkout) return {};
  auto folders = store::all_state_dirs(*checkout);
  if (store::is_sealed(project.store() / "local")) folders.push_back(project.store() / "local");
  std::erase(folders, project.state_dir);

  std::vector<OrphanedState> orphans;
  for (const fs::path& folder : folders) {
    auto database = state::open(folder, state::Caller::reader);
    const Waiting waiting = database.and_then(count_waiting).value_or(Waiting());
    if (waiting.learnings + waiting.candidates > 0) orphans.push_back({folder, waiting});
  }
  if (orphans.empty()) return orphans;
  const auto used = state_dirs_in_use(workspace);
  std::erase_if(orphans, [&](const OrphanedState& orphan) { return used.contains(orphan.folder); });
  return orphans;
}

Result<Output> adopt_state(const Workspace& workspace, const fs::path& folder) {
  const fs::path from = util::resolved(folder);
  if (std::ranges::count(orphaned_states(workspace), from, &OrphanedState::folder) == 0)
    return fail(Fault::invalid, "{} is not one of the folders that `bellek doctor` names", from.string());
  auto orphan = TRY(state::open(from, state::Caller::command));
  const auto learnings = TRY(state::Queue(orphan).waiting(INT32_MAX));
  const auto candidates = TRY(state::ReviewLog(orphan).candidates(state::k_pending));
  // They arrive before they leave, so a run that is cut short loses nothing and can be repeated.
  TRY(workspace.write_state([&](util::Database& database) -> Result<> {
    for (const auto& learning : learnings) TRY(state::Queue(database).add(learning));
    for (const auto& candidate : candidates)
      TRY(state::ReviewLog(database).add_candidate(candidate.id, candidate.body));
    return {};
  }));
  TRY(orphan.transaction(Sync::yes, [&]() -> Result<> {
    for (const auto& learning : learnings) TRY(state::Queue(orphan).acknowledge(learning.id));
    for (const auto& candidate : candidates) TRY(state::ReviewLog(orphan).remove_candidate(candidate.id));
    return {};
  }));
  Output out{.data = {{"learnings", learnings.size()}, {"candidates", candidates.size()}}};
  out.line("Moved {} and {} into this store's state.", util::counted(learnings.size(), "learning"),
           util::counted(candidates.size(), "candidate"));
  return out;
}

}  // namespace bellek::app
