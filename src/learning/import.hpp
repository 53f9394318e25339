#pragma once

#include "workspace/output.hpp"
#include "workspace/workspace.hpp"

namespace bellek::learning {

struct ImportRequest {
  std::string atl_queue;  // what `atl learnings peek --json` printed, if anything
  std::string atl_name;   // where that was read, for messages
  bool dry_run = false;
};

// Turns what other tools remembered into candidates and queued learnings, each once, in one transaction.
// It approves nothing, whatever `approval` says. What cannot be read is a finding, and stops nothing else.
Result<Output> import_memories(const Workspace& workspace, const ImportRequest& request);

// For `init`: what there is to import, and a warning if atl would inject the same pages.
Result<Output> offer_import(const Workspace& workspace);

}  // namespace bellek::learning
