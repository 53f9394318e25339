#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "git/checkout.hpp"
#include "health/recovery.hpp"
#include "learning/store_writer.hpp"
#include "store/sources.hpp"
#include "util/text.hpp"

namespace bellek::health {
namespace {

using state::EntryRecord;

Result<> release(const Workspace& workspace, const std::vector<std::string>& ids) {
  if (ids.empty()) return {};
  return workspace.write_state([&](util::Database& database) -> Result<> {
    for (const auto& id : ids) TRY(state::ReviewLog(database).release_entry(id));
    return {};
  });
}

// The files of history in any worktree, each read once.
class HistoryFiles {
 public:
  explicit HistoryFiles(const store::Project& project) : m_project(project) {}

  const std::string& text(const fs::path& root, const std::string& file) {
    const auto [found, is_new] = m_texts.try_emplace(root / m_project.store_name / file);
    if (is_new) found->second = util::read_file(found->first).value_or("");
    return found->second;
  }

  bool holds(const fs::path& root, const EntryRecord& entry) {
    return store::holds_entry(text(root, entry.file), entry.id);
  }

 private:
  const store::Project& m_project;
  std::map<fs::path, std::string> m_texts;
};

// Of a journal file that bellek began, only its title is left.
bool is_emptied(std::string_view text) {
  return text.starts_with("# ") && util::lines(util::trim(text)).size() == 1;
}

// Whether its file was committed after it was written, as an entry beside it shows. A person had cut it out
// by then.
bool was_left_out_of_a_commit(const Workspace& workspace, const EntryRecord& lost,
                              const std::vector<EntryRecord>& kept) {
  const std::array<std::string, 1> refs{"--all"};
  const std::string later =
      workspace.repository().patches(refs, workspace.project().store() / lost.file, lost.at).value_or("");
  return std::ranges::any_of(kept, [&](const EntryRecord& other) {
    return other.root == lost.root && store::holds_entry(later, other.id);
  });
}

}  // namespace

Result<std::vector<EntryRecord>> lost_entries(const Workspace& workspace) {
  const store::Project& project = workspace.project();
  auto entries = TRY(workspace.read_state<state::ReviewLog>([](auto& log) { return log.kept_entries(); }));
  if (entries.empty()) return entries;
  const std::int64_t since = std::ranges::min(entries, {}, &EntryRecord::at).at - git::k_clock_slack;
  const auto patches = [&](const std::vector<std::string>& refs) {
    return workspace.repository().patches(refs, project.store().string(), since).value_or("");
  };
  const std::string on_branches = patches({"--branches", "--remotes", "--tags"});
  std::optional<std::string>
      anywhere;  // a stash or a detached HEAD holds an entry for now, though not for good
  const bool is_in_git = git::find_checkout(project.root).has_value();

  HistoryFiles files(project);
  std::set<fs::path> spared;  // the files that git has not reset, as an uncommitted entry in them shows
  std::vector<std::string> settled;
  std::vector<EntryRecord> lost;
  for (EntryRecord& entry : entries) {
    if (store::holds_entry(on_branches, entry.id)) {
      settled.push_back(entry.id);
      continue;
    }
    if (files.holds(entry.root, entry)) spared.insert(entry.root / entry.file);
    if (files.holds(entry.root, entry) || files.holds(project.root, entry)) continue;
    if (!anywhere) anywhere = patches({"--all", "-m"});
    if (store::holds_entry(*anywhere, entry.id)) continue;
    const std::string& text = files.text(entry.root, entry.file);
    const bool is_out_of_gits_reach = !is_in_git || store::is_named_local(entry.file);
    if (spared.contains(entry.root / entry.file) || is_emptied(text) ||
        (is_out_of_gits_reach && !text.empty())) {
      settled.push_back(entry.id);
    } else {
      lost.push_back(std::move(entry));
    }
  }
  // While an entry is lost, the copies of its neighbours are evidence of how.
  std::erase_if(settled,
                [&](const std::string& id) { return !lost.empty() && store::holds_entry(on_branches, id); });
  std::ignore = release(workspace, settled);
  return lost;
}

Result<std::vector<store::NewEntry>> restore_lost_entries(const Workspace& workspace) {
  learning::StoreChange change{.entries = dropped_entries(workspace)};
  const auto kept = TRY(workspace.read_state<state::ReviewLog>([](auto& log) { return log.kept_entries(); }));
  std::vector<std::string> doubtful;
  for (const auto& [id, root, file, text, at] : TRY(lost_entries(workspace))) {
    change.entries.push_back({id, file, text});
    if (!util::exists(root) && !was_left_out_of_a_commit(workspace, {id, root, file, text, at}, kept))
      continue;
    doubtful.push_back(id);
    if (file.starts_with("journal/") && !store::is_named_local(file))
      change.entries.back().file = fs::path(file).replace_extension(".local.md");
  }
  if (!change.entries.empty()) TRY(TRY(learning::StoreWriter::open(workspace)).commit(change));
  TRY(release(workspace, doubtful));
  return change.entries;
}

}  // namespace bellek::health
