#pragma once

#include <string>
#include <vector>

#include "recall/conditions.hpp"
#include "recall/searcher.hpp"
#include "workspace/workspace.hpp"

// Which notes have ceased to be true.
//
// A `changed PATH` condition needs to know what the file was. Approval writes that into the page, as its
// fingerprint. A page that a person wrote has none, and gets a baseline instead: the fingerprint of the file
// in the commit that last changed the page, or of the file as it is if the page is not committed yet. Finding
// it takes git, so commands and the indexer record baselines in the cache, and hooks only read them.
namespace bellek::recall {

ConditionChecker condition_checker(const store::Project& project);

// For the conditions that have none yet. Not for a hook.
void record_baselines(const Workspace& workspace, const Index& index);

struct StalePage {
  std::string path;
  std::uint32_t line;
  std::string reason;
};

// Truth whose condition has come true. It reads the watched files, but no page.
std::vector<StalePage> stale_pages(const Workspace& workspace, const Index& index);
// The same for a command, which records baselines first.
std::vector<StalePage> stale_pages(const Workspace& workspace);

// Truth whose condition is faulty, or is prose that was probably meant to be checked.
std::vector<StalePage> pages_that_cannot_expire(const Workspace& workspace, const Index& index);

}  // namespace bellek::recall
