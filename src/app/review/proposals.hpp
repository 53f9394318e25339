#pragma once

#include "app/output.hpp"
#include "app/workspace.hpp"
#include "learning/candidate.hpp"

namespace bellek::app {

// Completes a proposal and finds its file, but stores nothing.
Result<learning::Candidate> prepare_candidate(const Workspace& workspace, const store::Listing& listing,
                                              learning::Proposal proposal);

// Stores a candidate and audits it. If it is refused, its text is kept in a file that the error names.
// With `approval = "auto"`, one that passes may be promoted at once.
Result<Output> propose(const Workspace& workspace, const learning::Proposal& proposal);

// The pending candidate whose id starts so.
Result<learning::Candidate> pending_candidate(const Workspace& workspace, std::string_view id);
Result<std::vector<learning::Candidate>> pending_candidates(const Workspace& workspace);

// Replaces a pending candidate with one that has a person's own text, and returns that.
Result<learning::Candidate> revise(const Workspace& workspace, const learning::Candidate& candidate,
                                   std::string text);

}  // namespace bellek::app
