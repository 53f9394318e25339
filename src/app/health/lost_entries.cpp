#include "app/health/lost_entries.hpp"

#include <algorithm>
#include <map>

#include "app/health/dropped_entries.hpp"
#include "app/review/store_writer.hpp"

namespace bellek::app {

Result<std::vector<state::EntryRecord>> lost_entries(const Workspace& workspace) {
  const store::Project& project = workspace.project();
  auto entries = TRY(workspace.read_state<state::ReviewLog>([](auto& log) { return log.kept_entries(); }));
  if (entries.empty()) return entries;
  const std::int64_t since = std::ranges::min(entries, {}, &state::EntryRecord::at).at - git::k_clock_slack;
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
  StoreChange change{.entries = dropped_entries(workspace)};
  for (const auto& entry : TRY(lost_entries(workspace)))
    change.entries.push_back({entry.id, entry.file, entry.text});
  if (!change.entries.empty()) TRY(TRY(StoreWriter::open(workspace)).commit(change));
  return change.entries.size();
}

}  // namespace bellek::app
