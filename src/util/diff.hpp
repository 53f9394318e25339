#pragma once

#include <string>
#include <string_view>

namespace bellek::util {

// The hunks of a unified diff with three lines of context; empty if no line differs.
std::string unified_diff(std::string_view before, std::string_view after);

}  // namespace bellek::util
