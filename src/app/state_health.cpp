#include "app/state_health.hpp"

#include <algorithm>

#include "app/capture.hpp"
#include "app/lost_entries.hpp"
#include "learning/candidate.hpp"
#include "learning/markers.hpp"
#include "recall/indexer.hpp"
#include "state/salvage.hpp"
#include "util/atomic_file.hpp"
#include "util/paths.hpp"
#include "util/text.hpp"

namespace bellek::app {
namespace {

constexpr auto k_sweep_every = std::chrono::hours(24);
constexpr auto k_kept_unused = std::chrono::hours(24 * 60);

bool is_garbled(const state::Learning& learning) {
  return learning.id != learning::learning_id(learning.payload);
}

bool is_garbled(const state::CandidateRecord& record) {
  const auto candidate = learning::Candidate::parse(record.body);
  return !candidate || candidate->id() != record.id ||
         !util::is_listed(record.status, "pending approved rejected");
}

// A learning with a few wrong bytes is still worth reading; a candidate must be what was proposed.
Result<size_t> remove_garbled(util::Database& database) {
  size_t count = 0;
  state::Queue queue(database);
  for (const auto& learning : TRY(queue.waiting(INT32_MAX))) {
    if (!is_garbled(learning)) continue;
    ++count;
    TRY(queue.remove(learning.id));
    if (learning.payload.empty()) continue;
    TRY(queue.add(make_learning(learning.payload, "salvaged from a damaged state.db; may be garbled")));
  }
  state::ReviewLog log(database);
  for (const auto& record : TRY(log.candidates())) {
    count += is_garbled(record) ? 1 : 0;
    if (is_garbled(record)) TRY(log.remove_candidate(record.id));
  }
  return count;
}

bool is_older(const fs::path& file, std::chrono::hours age) {
  std::error_code missing;
  return fs::last_write_time(file, missing) < fs::file_time_type::clock::now() - age;
}

// Each worktree has indexes of its own, which outlive it. One that is still wanted is made again.
void remove_old_files(const fs::path& folder, const std::function<bool(const fs::path&)>& is_disposable) {
  util::remove_abandoned_temporaries(folder);
  std::error_code error;
  for (const fs::path& file : std::vector<fs::path>(fs::directory_iterator(folder, error), {})) {
    if (fs::is_regular_file(file, error) && is_disposable(file) && is_older(file, k_kept_unused))
      fs::remove(file, error);
  }
}

Result<> sweep(const Workspace& workspace, util::Database& database) {
  const store::Project& project = workspace.project();
  const fs::path mark = project.cache_dir() / "swept";
  if (!is_older(mark, k_sweep_every)) return {};
  TRY(util::write_file(mark, "", {.mode = 0600, .durable = false}));
  const auto all = [](const fs::path&) { return true; };
  remove_old_files(project.cache_dir(), [](const fs::path& file) { return file.extension() == ".index"; });
  remove_old_files(project.cache_dir() / "map", all);
  remove_old_files(project.cache_dir() / "translations", all);
  remove_old_files(project.state_dir / "drafts", all);
  TRY(lost_entries(workspace));  // lets go of those that a branch holds
  TRY(state::forget_vanished_files(database));
  return recall::prune_vectors(workspace.corpus());
}

}  // namespace

Result<> verify_state(const Workspace& workspace) {
  auto database = TRY(workspace.open_state(state::Caller::reader));
  TRY(state::check_whole(database));
  const auto garbled = [](const auto& row) { return is_garbled(row); };
  if (std::ranges::none_of(TRY(state::Queue(database).waiting(INT32_MAX)), garbled) &&
      std::ranges::none_of(TRY(state::ReviewLog(database).candidates()), garbled)) {
    return {};
  }
  return fail(Fault::damaged, "{}: a learning or a candidate is garbled",
              state::database_path(workspace.project().state_dir).string());
}

Result<std::string> salvage_state(const Workspace& workspace) {
  const state::Salvage saved = TRY(state::salvage(workspace.project().state_dir));
  size_t garbled = 0;
  TRY(workspace.write_state([&](util::Database& database) {
    return remove_garbled(database).map([&](size_t count) { garbled = count; });
  }));
  const size_t queued = tick(workspace, std::nullopt).value_or(Output()).data.value("queued", size_t{0});
  std::string text =
      fmt::format("state.db: {} salvaged", util::counted(static_cast<size_t>(saved.rows), "row"));
  if (garbled > 0) text += fmt::format(", {} garbled", garbled);
  if (!saved.incomplete.empty())
    text += fmt::format("; some of {} could not be read", fmt::join(saved.incomplete, ", "));
  if (queued > 0) text += fmt::format("; {} found again in transcripts", util::counted(queued, "learning"));
  return fmt::format("{}; the damaged file is kept as {}", text, saved.kept.string());
}

void tidy_in_background(const Workspace& workspace) {
  const auto lock = util::FileLock::try_acquire(workspace.project().state_dir / "tidy.lock");
  if (!lock) return;
  // Not niced: it holds the write lock for moments, and must not be left waiting for the processor in one.
  const auto tidied = workspace.open_state(state::Caller::hook).and_then([&](auto database) {
    return state::tidy(database).and_then([&] { return sweep(workspace, database); });
  });
  if (!tidied && tidied.error().fault != Fault::busy && util::exists(workspace.project().state_dir))
    workspace.failures().count(state::FailureKind::state, tidied.error().message);
}

}  // namespace bellek::app
