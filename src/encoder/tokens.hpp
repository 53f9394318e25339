#pragma once

#include <cstdint>
#include <vector>

namespace bellek::encoder {

using Tokens = std::vector<std::uint32_t>;

// Unicode's White_Space property.
constexpr bool is_space(char32_t value) {
  return (value >= 0x09 && value <= 0x0D) || value == 0x20 || value == 0x85 || value == 0xA0 ||
         value == 0x1680 || (value >= 0x2000 && value <= 0x200A) || value == 0x2028 || value == 0x2029 ||
         value == 0x202F || value == 0x205F || value == 0x3000;
}

}  // namespace bellek::encoder
