#pragma once

#include <string>
#include <string_view>

namespace bellek::util {

// A `%` that starts no escape stays.
std::string percent_decoded(std::string_view target);

}  // namespace bellek::util
