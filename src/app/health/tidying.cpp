#include "app/health/tidying.hpp"

#include <algorithm>

#include "app/health/lost_entries.hpp"
#include "recall/upkeep.hpp"
#include "util/atomic_file.hpp"

namespace bellek::app {
namespace {

constexpr auto k_sweep_every = std::chrono::hours(24);
constexpr auto k_kept_unused = std::chrono::hours(24 * 60);

Result<> sweep(const Workspace& workspace, util::Database& database) {
  const store::Project& project = workspace.project();
  const fs::path mark = project.cache_dir() / "swept";
  if (!util::is_older(mark, k_sweep_every)) return {};
  TRY(util::write_file(mark, "", {.mode = 0600, .durable = false}));
  // Each worktree has indexes of its own, which outlive it. One that is still wanted is made again.
  util::remove_older(project.cache_dir(), k_kept_unused, ".index");
  util::remove_older(project.cache_dir(), k_kept_unused, ".checked");
  util::remove_older(project.cache_dir() / "map", k_kept_unused);
  util::remove_older(project.cache_dir() / "translations", k_kept_unused);
  util::remove_older(project.drafts_dir(), k_kept_unused);
  TRY(lost_entries(workspace));  // lets go of those that a branch holds
  TRY(state::forget_vanished_files(database));
  return recall::prune_vectors(workspace.corpus());
}

}  // namespace

void tidy_in_background(const Workspace& workspace) {
  const auto lock = util::FileLock::try_acquire(workspace.project().state_dir / "tidy.lock");
  if (!lock) return;
  // Not niced: it holds the write lock for moments, and must not be left waiting for the processor in one.
  const auto tidied = workspace.open_state(state::Caller::hook).and_then([&](auto database) {
    return state::tidy(database).and_then([&] { return sweep(workspace, database); });
  });
  if (!tidied && tidied.error().fault != Fault::busy && util::exists(workspace.project().state_dir))
    workspace.count_failure(state::FailureKind::state, tidied.error());
}

}  // namespace bellek::app
