#pragma once

#include <optional>

#include "state/queue.hpp"
#include "workspace/output.hpp"
#include "workspace/workspace.hpp"

namespace bellek::learning {

struct Waiting {
  size_t learnings = 0;   // to be drained
  size_t candidates = 0;  // for a person
};
Result<Waiting> count_waiting(util::Database& database);

Result<Output> queue_status(const Workspace& workspace);

// With a claimant, a few items that nobody else holds, which are then held for it. With none, all that
// wait, as a person would want to see them.
Result<Output> peek_queue(const Workspace& workspace, std::string_view claimant, std::optional<size_t> limit);

// Ids may be cut short. One that is done already is no error, so that a retry is safe.
Result<Output> acknowledge(const Workspace& workspace, const std::vector<std::string>& ids);

Result<Output> add_learning(const Workspace& workspace, std::string_view text, std::string_view session);

// A learning as it is stored: redacted, and named by its words.
state::Learning make_learning(std::string_view text, std::string_view source);
// Whether a text comes from a waiting learning that `import` took from the person's own memory: by the id of
// that learning, which may be empty, or by its words. Only the person's approval may publish such a text.
bool is_from_private_memory(const Workspace& workspace, std::string_view learning, std::string_view text);

// The full id of a queued learning; empty for an empty prefix.
Result<std::string> resolve_learning_id(const Workspace& workspace, std::string_view prefix);

}  // namespace bellek::learning
