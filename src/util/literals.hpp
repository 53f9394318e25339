#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

namespace bellek::util {

// Finds any of a few hundred literals in one pass, in either ASCII case, at about a nanosecond a byte: a
// tenth of what PCRE2 takes for their alternation. Threads may share it.
class Literals {
 public:
  struct Found {
    size_t offset;
    size_t literal;  // its place in the list
  };

  // Each has at least three bytes, and must outlive the object.
  explicit Literals(std::vector<std::string_view> literals);

  // In order of their offsets. They may overlap.
  std::vector<Found> find_all(std::string_view text) const;

 private:
  static constexpr unsigned k_slot_bits = 13;
  static size_t slot_of(std::string_view text);

  std::vector<std::string_view> m_literals;
  // Chains of those whose first three bytes have the same slot. Each link is a place plus 1, or 0 at the end.
  std::array<std::uint16_t, size_t{1} << k_slot_bits> m_first{};
  std::vector<std::uint16_t> m_next;
};

}  // namespace bellek::util
