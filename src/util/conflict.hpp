#pragma once

#include <string_view>

#include "util/text.hpp"

namespace bellek::util {

inline constexpr std::string_view k_conflict = "an unresolved merge conflict";

// The line, from 1, at which git's first conflict marker stands; 0 if there is no conflict.
inline size_t conflict_line(std::string_view text) {
  const size_t start = text.starts_with("<<<<<<< ") ? 0 : text.find("\n<<<<<<< ");
  if (start == std::string_view::npos || text.find("\n>>>>>>> ", start) == std::string_view::npos) return 0;
  return line_number(text, start + 1);
}

inline bool is_conflict_marker(std::string_view row) {
  return row.starts_with("<<<<<<<") || row.starts_with(">>>>>>>") || row.starts_with("|||||||") ||
         row == "=======";
}

}  // namespace bellek::util
