#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace bellek::util {

// The lines of `after` that `before` lacks, trimmed, and long enough to show that an edit was made.
std::vector<std::string> new_lines(std::string_view before, std::string_view after);

bool contains_any(std::string_view text, const std::vector<std::string>& parts);

}  // namespace bellek::util
