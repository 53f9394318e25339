#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "util/result.hpp"

namespace bellek::recall {

// A date as people write it, in English or Turkish, as 2027-03-01. Nothing if `text` is not shaped like
// one; Fault::invalid if it is, but names no day or either of two (03/04/2027).
Result<std::optional<std::string>> parse_date(std::string_view text);

// The first such date anywhere in a line, such as a heading; nothing if it has none that names one day.
std::optional<std::string> find_date(std::string_view line);

}  // namespace bellek::recall
