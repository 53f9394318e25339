#pragma once

#include "store/project.hpp"

namespace bellek::learning {

// Where a page lies while it is expired, and the reverse. Only the store's own truth can move.
Result<std::string> expired_path(const store::Project& project, std::string_view page);
Result<std::string> restored_path(const store::Project& project, std::string_view expired_page);

}  // namespace bellek::learning
