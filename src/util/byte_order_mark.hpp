#pragma once

#include <string_view>

namespace bellek::util {

inline constexpr std::string_view k_byte_order_mark = "\xEF\xBB\xBF";

// UTF-8's, if the text starts with it; otherwise empty.
inline std::string_view byte_order_mark_of(std::string_view text) {
  return text.starts_with(k_byte_order_mark) ? k_byte_order_mark : "";
}

}  // namespace bellek::util
