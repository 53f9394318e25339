#include "health/state_repair.hpp"

#include <algorithm>
#include <set>

#include "learning/candidate.hpp"
#include "learning/capture.hpp"
#include "learning/markers.hpp"
#include "learning/queue.hpp"
#include "state/review_log.hpp"
#include "state/salvage.hpp"
#include "store/local_state.hpp"
#include "util/paths.hpp"
#include "util/text.hpp"

namespace bellek::health {
namespace {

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
    TRY(queue.add(
        learning::make_learning(learning.payload, "salvaged from a damaged state.db; may be garbled")));
  }
  state::ReviewLog log(database);
  for (const auto& record : TRY(log.candidates())) {
    count += is_garbled(record) ? 1 : 0;
    if (is_garbled(record)) TRY(log.remove_candidate(record.id));
  }
  return count;
}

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
  const size_t queued = learning::tick(workspace, std::nullopt).value_or(learning::CaptureReport()).queued;
  std::string text =
      fmt::format("state.db: {} salvaged", util::counted(static_cast<size_t>(saved.rows), "row"));
  if (garbled > 0) text += fmt::format(", {} garbled", garbled);
  if (!saved.incomplete.empty())
    text += fmt::format("; some of {} could not be read", fmt::join(saved.incomplete, ", "));
  if (queued > 0) text += fmt::format("; {} found again in transcripts", util::counted(queued, "learning"));
  return fmt::format("{}; the damaged file is kept as {}", text, saved.kept.string());
}

std::vector<OrphanedState> orphaned_states(const Workspace& workspace) {
  const store::Project& project = workspace.project();
  const auto checkout = git::find_checkout(project.root);
  if (!checkout) return {};
  auto folders = store::all_state_dirs(*checkout);
  if (store::was_made_here(project.store() / "local")) folders.push_back(project.store() / "local");
  std::erase(folders, project.state_dir);

  std::vector<OrphanedState> orphans;
  for (const fs::path& folder : folders) {
    auto database = state::open(folder, state::Caller::reader);
    const learning::Waiting waiting =
        database.and_then(learning::count_waiting).value_or(learning::Waiting());
    if (waiting.learnings + waiting.candidates > 0) orphans.push_back({folder, waiting});
  }
  if (orphans.empty()) return orphans;
  const auto used = state_dirs_in_use(workspace);
  std::erase_if(orphans, [&](const OrphanedState& orphan) { return used.contains(orphan.folder); });
  return orphans;
}

Result<learning::Waiting> adopt_state(const Workspace& workspace, const fs::path& folder) {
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
  return learning::Waiting{learnings.size(), candidates.size()};
}

}  // namespace bellek::health
