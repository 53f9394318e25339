#pragma once

#include "util/database.hpp"

namespace bellek::state {

// The one id in `table` that starts with `prefix`, in either letter case. `noun` is for messages.
Result<std::string> resolve_id(util::Database& database, std::string_view table, std::string_view noun,
                               std::string_view prefix);

}  // namespace bellek::state
