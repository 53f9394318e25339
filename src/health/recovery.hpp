#pragma once

#include <vector>

#include "learning/candidate.hpp"
#include "state/review_log.hpp"
#include "store/entries.hpp"
#include "workspace/workspace.hpp"

// Finds and mends what git can do to the store: entries and approved notes that were lost before a commit
// held them, and entries that a merge dropped, doubled or brought back.
//
// state.db keeps a copy of each entry of history until a branch holds it. When an entry is in no working tree
// and no commit, `doctor --fix` looks at its file to tell an accident from a person's wish:
//
//   - The file went with its worktree. That is an accident, and the entry is restored.
//   - The file still has uncommitted entries that git would have taken too. A person cut this one out, and it
//     stays deleted.
//   - The file is gone or as it was committed, or a commit of its worktree left the entry out. The cause may
//   be
//     `git clean`, a reset or a person, so the entry is restored once, to the local journal.
namespace bellek::health {

// The lost entries that may be restored. On the way it drops the copies of the others, and of those that a
// branch now holds.
Result<std::vector<state::EntryRecord>> lost_entries(const Workspace& workspace);

// Appends them, and those that a merge dropped, to their files in this working tree. Returns them.
Result<std::vector<store::NewEntry>> restore_lost_entries(const Workspace& workspace);

// Entries that a commit of the last 90 days added and only a merge took away. git's union merge does that
// when branches have merged each other crosswise. What an ordinary commit removed stays removed.
std::vector<store::NewEntry> dropped_entries(const Workspace& workspace);

struct RevertedEntry {
  std::string id;
  std::string file;    // relative to the store
  std::string commit;  // the one that was meant to take it out, or that was reverted
};

// Entries that are there though a commit of the last 90 days removed them or reverted theirs. `git revert` is
// a merge too, and the union keeps an entry that has later ones below it.
std::vector<RevertedEntry> reverted_entries(const Workspace& workspace);

// Approved candidates whose text is in no working tree, and never was in a commit or retired.
Result<std::vector<learning::Candidate>> lost_promotions(const Workspace& workspace);
// Makes them pending again, since a person may have removed the text on purpose. Returns how many there were.
Result<size_t> reopen_lost_promotions(const Workspace& workspace);

struct Conflict {
  std::string path;
  std::string marked;  // its text
  // Set if both branches only added to the end of memory.md or a file of rules: the text with both.
  std::optional<std::string> joined;
};

// The store's pages that a merge left with conflict markers.
std::vector<Conflict> conflicts(const Workspace& workspace, const store::Listing& listing);
Result<> join_additions(const Workspace& workspace, const Conflict& conflict);

// The files of history that hold an entry twice. git's union merge makes them when two branches have taken
// in the same entries in another order.
std::vector<store::PageFile> files_with_repeats(const store::Project& project, const store::Listing& listing);

// Whether one of the two is a redaction's stub, so that the other is text that a person wanted gone.
bool has_revived(const store::PageFile& file, std::string_view text);

// Keeps the first of each, or the stub.
Result<> drop_repeats(const Workspace& workspace, const store::PageFile& file);

}  // namespace bellek::health
