#pragma once

#include "app/workspace.hpp"
#include "store/history.hpp"

namespace bellek::app {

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

}  // namespace bellek::app
