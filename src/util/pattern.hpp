#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

struct pcre2_real_code_8;

namespace bellek::util {

// A PCRE2 regular expression that is part of the program; a faulty one throws std::logic_error.
// Options go in the pattern itself: (*UTF)(*UCP), (?i), (?x). Threads may share a Pattern.
class Pattern {
 public:
  // Native code takes a fraction of a millisecond to make, and scans long texts ten times as fast.
  enum class Engine : std::uint8_t { interpreter, native };

  explicit Pattern(std::string_view source, Engine engine = Engine::interpreter);

  // The first match at or after `start`, as a view into `text`; \K narrows it. With (*UTF), `text`
  // must be valid UTF-8: it is not checked again for each match. Exceeding the match limit is no match.
  std::optional<std::string_view> find(std::string_view text, size_t start = 0) const;
  // The first `limit` matches. The pattern must not match an empty text.
  std::vector<std::string_view> find_all(std::string_view text, size_t limit = SIZE_MAX) const;
  // The text without its matches.
  std::string erase_from(std::string_view text) const;

 private:
  std::shared_ptr<pcre2_real_code_8> m_code;
};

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
