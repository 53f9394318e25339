#include "util/literals.hpp"

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <utility>

namespace bellek::util {
namespace {

constexpr size_t k_start_bytes = 3;

char lower(char byte) {
  return byte >= 'A' && byte <= 'Z' ? static_cast<char>(byte - 'A' + 'a') : byte;
}

}  // namespace

Literals::Literals(std::vector<std::string_view> literals) : m_literals(std::move(literals)) {
  for (const auto literal : m_literals) {
    if (literal.size() < k_start_bytes || m_next.size() == UINT16_MAX)
      throw std::logic_error("a literal is too short, or one too many");
    m_next.push_back(
        std::exchange(m_first.at(slot_of(literal)), static_cast<std::uint16_t>(m_next.size() + 1)));
  }
}

size_t Literals::slot_of(std::string_view text) {
  std::uint16_t first_two = 0;
  std::memcpy(&first_two, text.data(), sizeof first_two);
  const std::uint32_t start = first_two | std::uint32_t{static_cast<unsigned char>(text[2])} << 16U;
  return (start | 0x202020U) * 0x9E3779B1U >> (32 - k_slot_bits);  // with the bits of lower case
}

std::vector<Literals::Found> Literals::find_all(std::string_view text) const {
  std::vector<Found> found;
  for (std::string_view rest = text; rest.size() >= k_start_bytes; rest.remove_prefix(1)) {
    for (size_t link = m_first[slot_of(rest)]; link != 0; link = m_next[link - 1]) {
      const std::string_view literal = m_literals[link - 1];
      if (std::ranges::equal(rest.substr(0, literal.size()), literal, {}, lower, lower))
        found.push_back({text.size() - rest.size(), link - 1});
    }
  }
  return found;
}

}  // namespace bellek::util
