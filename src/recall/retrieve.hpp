#pragma once

#include <optional>

#include "workspace/output.hpp"
#include "workspace/workspace.hpp"

namespace bellek::recall {

struct RetrieveRequest {
  std::string query;
  size_t limit = 5;
  std::vector<store::Kind> kinds;  // empty for all
  bool with_expired = false;
  bool explain = false;
  bool words_only = false;
};

// Ranked pages, one hit each, whether or not the hook would offer them.
Result<Output> retrieve(const Workspace& workspace, const RetrieveRequest& request);

// The kinds that a name stands for: one of store::k_kind_names, or `truth` or `history`.
Result<std::vector<store::Kind>> kinds_named(std::string_view name);

}  // namespace bellek::recall
