#pragma once

#include "learning/candidate.hpp"
#include "workspace/output.hpp"
#include "workspace/workspace.hpp"

namespace bellek::learning {

// Completes a proposal and finds its file, but stores nothing.
Result<Candidate> prepare_candidate(const Workspace& workspace, const store::Listing& listing,
                                    Proposal proposal);

// Stores a candidate and audits it. If it is refused, its text is kept in a file that the error names.
// With `approval = "auto"`, one that passes may be promoted at once.
Result<Output> propose(const Workspace& workspace, const Proposal& proposal);

// The pending candidate whose id starts so.
Result<Candidate> pending_candidate(const Workspace& workspace, std::string_view id);
Result<std::vector<Candidate>> pending_candidates(const Workspace& workspace);

// Replaces a pending candidate with one that has a person's own text, and returns that.
Result<Candidate> revise(const Workspace& workspace, const Candidate& candidate, std::string text);

}  // namespace bellek::learning
