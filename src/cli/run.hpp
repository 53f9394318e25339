#pragma once

#include <span>
#include <string_view>

namespace bellek::cli {

// The whole program. Returns 0 for success, 1 for a failure or a finding, and 2 for misuse.
int run(std::span<const std::string_view> arguments);

}  // namespace bellek::cli
