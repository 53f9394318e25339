#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace bellek::store {

// One statement of memory.md, which is replaced or retired by itself. People put one on each line, with or
// without bullets, so Markdown's paragraphs and items are too coarse. A statement takes in a further line
// only if that plainly continues it.
struct Invariant {
  std::uint32_t begin;  // byte range of whole lines, without the last line end
  std::uint32_t end;
  std::uint32_t first_line;
  std::uint32_t last_line;

  std::string_view in(std::string_view text) const { return text.substr(begin, end - begin); }
};

std::vector<Invariant> parse_invariants(std::string_view memory);

}  // namespace bellek::store
