#pragma once

#include <algorithm>
#include <string_view>

namespace bellek::util {

inline constexpr std::string_view k_conflict = "an unresolved merge conflict";

// The line, from 1, at which git's first conflict marker stands; 0 if there is no conflict.
inline size_t conflict_line(std::string_view text) {
  const size_t start = text.starts_with("<<<<<<< ") ? 0 : text.find("\n<<<<<<< ");
  if (start == std::string_view::npos || text.find("\n>>>>>>> ", start) == std::string_view::npos) return 0;
  return 1 + static_cast<size_t>(std::ranges::count(text.substr(0, start + 1), '\n'));
}

}  // namespace bellek::util
