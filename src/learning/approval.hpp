#pragma once

#include "learning/decisions.hpp"
#include "learning/edits.hpp"
#include "workspace/workspace.hpp"

// A person's decisions about candidates. Front ends see to it that a person is the one who asks.
namespace bellek::learning {

// `nobody` is automatic approval.
enum class Approver : std::uint8_t { person, nobody };

// What a person's approval, given now, would write into the page.
Approval approval_of(const store::Project& project, const Candidate& candidate);

struct Approved {
  std::string id;
  bool is_expiry = false;  // it retired a page, and wrote none
  Approver approver = Approver::person;
  Changed changed;
};
// Promotes a candidate in this working tree, wholly or not at all.
Result<Approved> approve(const Workspace& workspace, std::string_view id,
                         Approver approver = Approver::person);

struct Rejected {
  std::string id;
  std::string reason;  // as it is stored
  std::vector<std::string> warnings;
};
Result<Rejected> reject(const Workspace& workspace, std::string_view id, std::string_view reason);

}  // namespace bellek::learning
