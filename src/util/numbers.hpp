#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace bellek::util {

// The decimal number with which `text` starts.
template <typename Number>
std::optional<Number> leading_number(std::string_view text) {
  Number number{};
  if (std::from_chars(text.begin(), text.end(), number).ec != std::errc()) return std::nullopt;
  return number;
}

// The same, if nothing follows it.
template <typename Number>
std::optional<Number> whole_number(std::string_view text) {
  if (text.find_first_not_of("0123456789") != std::string_view::npos) return std::nullopt;
  return leading_number<Number>(text);
}

}  // namespace bellek::util
