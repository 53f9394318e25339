#pragma once

#include "learning/edits.hpp"
#include "workspace/output.hpp"
#include "workspace/workspace.hpp"

// A person's decisions about candidates. Front ends see to it that a person is the one who asks.
namespace bellek::learning {

enum class Approver : std::uint8_t { person, nobody };

// What a person's approval, given now, would write into the page.
Approval approval_of(const store::Project& project, const Candidate& candidate);

// Promotes a candidate in this working tree, wholly or not at all.
Result<Output> approve(const Workspace& workspace, std::string_view id, Approver approver = Approver::person);

Result<Output> reject(const Workspace& workspace, std::string_view id, std::string_view reason);

// Each in turn; one that fails is a finding, and the rest go on.
Result<Output> approve_all(const Workspace& workspace, const std::vector<std::string>& ids);

}  // namespace bellek::learning
