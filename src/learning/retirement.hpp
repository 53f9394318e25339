#pragma once

#include "learning/decisions.hpp"

// Knowledge is retired, not deleted. A page is named by its path, the end of that, or its topic.
namespace bellek::learning {

struct ExpireRequest {
  std::string page;
  std::string reason;
  std::string superseded_by;  // another page, if one takes its place
};

Result<Changed> expire(const Workspace& workspace, const ExpireRequest& request);
// Adds the same to a change, and returns where the page goes.
Result<std::string> add_expiry(StoreChange& change, const Workspace& workspace, const ExpireRequest& request);

Result<Changed> restore(const Workspace& workspace, std::string_view page);

// Says that a stale page still holds: what it watches is fingerprinted afresh, a date that has passed
// moves half a year on, and `expires_when`, if given, replaces the condition.
Result<Changed> confirm(const Workspace& workspace, std::string_view page, std::string_view expires_when);

// Replaces a page that read `before` with a person's own text. The old text goes to the journal.
Result<Changed> rewrite(const Workspace& workspace, const std::string& path, std::string_view before,
                        std::string_view after);

}  // namespace bellek::learning
