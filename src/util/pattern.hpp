#pragma once

#include <cstdint>
#include <memory>
#include <optional>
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

 private:
  std::shared_ptr<pcre2_real_code_8> m_code;
};

}  // namespace bellek::util
