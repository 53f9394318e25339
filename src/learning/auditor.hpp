#pragma once

#include "learning/candidate.hpp"
#include "learning/similar_notes.hpp"
#include "recall/searcher.hpp"

namespace bellek::learning {

// What a machine can say against candidates. The workspace must outlive it, and threads may share it.
class Auditor {
 public:
  explicit Auditor(const Workspace& workspace);

  // Each is `kind: message`; none means that it passes.
  std::vector<std::string> findings(const Candidate& candidate) const;

 private:
  using Findings = std::vector<std::string>;
  void check_target(const Candidate& candidate, Findings& found) const;
  void check_grounds(const Candidate& candidate, Findings& found) const;
  void check_against_truth(const Candidate& candidate, const Claim& claim, Findings& found) const;
  void check_against_rejections(const Candidate& candidate, const Claim& claim, Findings& found) const;

  struct Rejection {
    std::string claim;
    std::string finding;
  };

  const Workspace& m_workspace;
  recall::Searcher m_searcher;
  std::vector<Rejection> m_rejections;  // this clone's, in any worktree; the journal knows the team's
};

// The finding about its `expires_when`, or empty.
std::string condition_problem(const store::Project& project, const Candidate& candidate);

// Refuses a candidate whose file is no longer as it was when it was proposed.
Result<> check_unchanged(const Candidate& candidate, std::string_view base_now);

}  // namespace bellek::learning
