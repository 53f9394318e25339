#pragma once

#include "app/output.hpp"
#include "app/workspace.hpp"

namespace bellek::app {

struct JournalRequest {
  std::string text;
  bool local = false;
  std::string learning;  // the id of the queued learning that it comes from, if any
};

Result<Output> journal_add(const Workspace& workspace, const JournalRequest& request);

}  // namespace bellek::app
