#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "code/deadline.hpp"
#include "code/language.hpp"

namespace bellek::code {

// Larger files are data or bundles, and their trees take forty times their size.
inline constexpr size_t k_source_limit = size_t{1} << 20U;

// The bytes of a Facts. `source` has plain line ends. Syntax errors give what parses; a file that is binary,
// minified or too slow to parse gives only a summary that says so.
std::string read_facts(const Language& language, std::string_view source,
                       double seconds_allowed = k_seconds_allowed);

}  // namespace bellek::code
