#include "app/lost_entries.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "app/store_writer.hpp"
#include "learning/targets.hpp"

namespace bellek::app {
namespace {

// For clocks that differ, and commits that were rebased with their dates.
constexpr std::int64_t k_clock_slack = std::int64_t{2} * 24 * 3600;

}  // namespace

Result<std::vector<state::EntryRecord>> lost_entries(const Workspace& workspace) {
  const store::Project& project = workspace.project();
  auto entries = TRY(workspace.read_state<state::ReviewLog>([](auto& log) { return log.kept_entries(); }));
  if (entries.empty()) return entries;
  const std::int64_t since = std::ranges::min(entries, {}, &state::EntryRecord::at).at - k_clock_slack;
  const auto patches = [&](const std::vector<std::string>& refs) {
    return workspace.repository().patches(refs, project.store().string(), since).value_or("");
  };

  const std::string on_branches = patches({"--branches", "--remotes", "--tags"});
  const auto is_safe = [&](const state::EntryRecord& entry) {
    return store::holds_entry(on_branches, entry.id);
  };
  if (std::ranges::any_of(entries, is_safe)) {
    std::ignore = workspace.write_state([&](util::Database& database) -> Result<> {
      for (const auto& entry : entries)
        TRY(is_safe(entry) ? state::ReviewLog(database).release_entry(entry.id) : Result<>());
      return {};
    });
  }
  std::map<fs::path, std::string> files;
  const auto is_in = [&](const fs::path& root, const state::EntryRecord& entry) {
    const auto [file, is_new] = files.try_emplace(root / project.store_name / entry.file);
    if (is_new) file->second = util::read_file(file->first).value_or("");
    return store::holds_entry(file->second, entry.id);
  };
  std::erase_if(entries, [&](const auto& entry) {
    return is_safe(entry) || is_in(entry.root, entry) || is_in(project.root, entry);
  });
  if (entries.empty()) return entries;
  // A stash or a detached HEAD holds it for now, though not for good.
  const std::string anywhere = patches({"--all", "-m"});
  std::erase_if(entries, [&](const auto& entry) { return store::holds_entry(anywhere, entry.id); });
  return entries;
}

Result<size_t> restore_lost_entries(const Workspace& workspace) {
  StoreChange change;
  for (const auto& entry : TRY(lost_entries(workspace)))
    change.entries.push_back({entry.id, entry.file, entry.text});
  if (!change.entries.empty()) TRY(TRY(StoreWriter::open(workspace)).commit(change));
  return change.entries.size();
}

Result<std::vector<learning::Candidate>> lost_promotions(const Workspace& workspace) {
  const store::Project& project = workspace.project();
  std::vector<learning::Candidate> lost;
  std::optional<std::vector<fs::path>> worktrees;
  for (const auto& record :
       TRY(workspace.read_state<state::ReviewLog>([](auto& log) { return log.candidates("approved"); }))) {
    auto candidate = learning::Candidate::parse(record.body);
    const auto retired =
        candidate ? learning::expired_path(project, candidate->path) : fail(Fault::missing, "");
    if (!retired || candidate->kind == learning::Type::expiry || util::exists(project.root / candidate->path))
      continue;
    if (!worktrees) worktrees = workspace.repository().worktrees();
    const fs::path below_top = project.root.lexically_relative(workspace.repository().root());
    const auto is_kept = [&](const std::string& path) {
      const auto is_there = [&](const fs::path& top) { return util::exists(top / below_top / path); };
      return util::exists(project.root / path) || std::ranges::any_of(*worktrees, is_there) ||
             !workspace.repository()
                  .patches(std::array<std::string, 2>{"--all", "-m"}, (project.root / path).string(),
                           record.at - k_clock_slack)
                  .value_or("outside git")
                  .empty();
    };
    if (!is_kept(*retired) && !is_kept(candidate->path)) lost.push_back(std::move(*candidate));
  }
  return lost;
}

Result<size_t> reopen_lost_promotions(const Workspace& workspace) {
  const auto lost = TRY(lost_promotions(workspace));
  for (const auto& candidate : lost) {
    TRY(workspace.write_state([&](util::Database& database) {
      return state::ReviewLog(database).decide(candidate.id(), state::k_pending, "");
    }));
  }
  return lost.size();
}

}  // namespace bellek::app
