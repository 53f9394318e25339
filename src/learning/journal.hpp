#pragma once

#include "workspace/output.hpp"
#include "workspace/workspace.hpp"

namespace bellek::learning {

struct JournalRequest {
  std::string text;
  bool local = false;
  std::string learning;  // the id of the queued learning that it comes from, if any
};

Result<Output> journal_add(const Workspace& workspace, const JournalRequest& request);

// Replaces an entry of the journal or of decisions.md with a dated stub, and purges its words from
// state and caches. `name` is its id, the start of that, or `path:line`.
Result<Output> redact_entry(const Workspace& workspace, std::string_view name);

}  // namespace bellek::learning
