#pragma once

#include "app/output.hpp"
#include "app/workspace.hpp"

namespace bellek::app {

// Says that a stale page still holds: what it watches is fingerprinted afresh, a date that has passed
// moves half a year on, and `expires_when`, if given, replaces the condition.
Result<Output> confirm(const Workspace& workspace, std::string_view page, std::string_view expires_when);

// Replaces a page that read `before` with a person's own text. The old text goes to the journal.
Result<Output> rewrite(const Workspace& workspace, const std::string& path, std::string_view before,
                       std::string_view after);

}  // namespace bellek::app
