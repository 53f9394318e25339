#pragma once

#include "app/output.hpp"
#include "app/review/store_writer.hpp"

// Knowledge is retired, not deleted. A page is named by its path, the end of that, or its topic.
namespace bellek::app {

struct ExpireRequest {
  std::string page;
  std::string reason;
  std::string superseded_by;  // another page, if one takes its place
};

Result<Output> expire(const Workspace& workspace, const ExpireRequest& request);
// Adds the same to a change, and returns where the page goes.
Result<std::string> add_expiry(StoreChange& change, const Workspace& workspace, const ExpireRequest& request);

Result<Output> restore(const Workspace& workspace, std::string_view page);

}  // namespace bellek::app
