#pragma once

#include "app/workspace.hpp"

namespace bellek::app {

struct Conflict {
  std::string path;
  std::string marked;  // its text
  // Set if both branches only added to the end of memory.md or a file of rules: the text with both.
  std::optional<std::string> joined;
};

// The store's pages that a merge left with conflict markers.
std::vector<Conflict> conflicts(const Workspace& workspace, const store::Listing& listing);
Result<> join_additions(const Workspace& workspace, const Conflict& conflict);

}  // namespace bellek::app
