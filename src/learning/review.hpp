#pragma once

#include "learning/candidate.hpp"
#include "workspace/output.hpp"
#include "workspace/workspace.hpp"

namespace bellek::learning {

// Says what a candidate does, in a line, and its findings. Returns the same as data.
Json add_brief(Output& out, const Candidate& candidate, const std::vector<std::string>& findings);

// Pending candidates with their findings, oldest first.
Result<Output> list_candidates(const Workspace& workspace);
// The same, or one of them, with fields and diffs. Any finding is a finding of the command.
Result<Output> audit(const Workspace& workspace, std::string_view id);
// All that awaits a person, with the commands that decide each.
Result<Output> review_list(const Workspace& workspace);

}  // namespace bellek::learning
