#pragma once

#include "app/output.hpp"
#include "util/files.hpp"

namespace bellek::app {

// The conversation's step and goal and what awaits the person, on one short line. It reads only the state,
// and outside a project it is empty. `session` may be empty.
Output status_line(const fs::path& folder, std::string_view session);

}  // namespace bellek::app
