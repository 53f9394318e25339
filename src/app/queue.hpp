#pragma once

#include <optional>

#include "app/output.hpp"
#include "app/workspace.hpp"

namespace bellek::app {

Result<Output> queue_status(const Workspace& workspace);

// With a claimant, a few items that nobody else holds, which are then held for it. With none, all that
// wait, as a person would want to see them.
Result<Output> peek_queue(const Workspace& workspace, std::string_view claimant, std::optional<size_t> limit);

// Ids may be cut short. One that is done already is no error, so that a retry is safe.
Result<Output> acknowledge(const Workspace& workspace, const std::vector<std::string>& ids);

Result<Output> add_learning(const Workspace& workspace, std::string_view text, std::string_view session);

}  // namespace bellek::app
