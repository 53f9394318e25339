#include "util/surrogates.hpp"

#include <charconv>
#include <cstdint>
#include <string_view>

namespace bellek::util {
namespace {

constexpr size_t k_escape_size = 6;  // \uXXXX

enum class Surrogate : std::uint8_t { none, high, low };

Surrogate surrogate_at(std::string_view json, size_t at) {
  if (at + k_escape_size > json.size() || json[at] != '\\' || json[at + 1] != 'u') return Surrogate::none;
  unsigned unit = 0;
  std::from_chars(&json[at + 2], &json[at] + k_escape_size, unit, 16);
  if (unit < 0xD800 || unit > 0xDFFF) return Surrogate::none;
  return unit < 0xDC00 ? Surrogate::high : Surrogate::low;
}

}  // namespace

void replace_lone_surrogates(std::string& json) {
  for (size_t at = json.find('\\'); at != std::string::npos; at = json.find('\\', at + 2)) {
    const Surrogate first = surrogate_at(json, at);
    if (first == Surrogate::high && surrogate_at(json, at + k_escape_size) == Surrogate::low) {
      at += k_escape_size;
    } else if (first != Surrogate::none) {
      json.replace(at, k_escape_size, "\\ufffd");
    }
  }
}

}  // namespace bellek::util
