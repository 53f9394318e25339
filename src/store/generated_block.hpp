#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "util/result.hpp"

namespace bellek::store {

// The lines between `<!-- NAME:start -->` and `<!-- NAME:end -->` in a file that people also edit.
struct GeneratedBlock {
  std::string name;
  std::vector<std::string> lines;
  // Whether a line found in the block is one that this or an earlier run wrote.
  std::function<bool(std::string_view)> is_generated;
};

// `document` with the block brought up to date, or appended if it has none and there are lines. Bytes outside
// the block, lines that a person wrote inside it, and the file's line ends are kept; a merge conflict inside
// it is resolved. A start with no end is Fault::invalid, since the block's extent is unknown.
Result<std::string> splice_block(std::string_view document, const GeneratedBlock& block);

// Starts each generated line that is not an item of the list.
inline constexpr std::string_view k_own_line = "> bellek: ";

// Text that cannot end the block, or make a client load a file with `@path`.
std::string inert(std::string_view text);

// Says that `count` items of `folder` did not fit, if any did not.
void add_cut_line(GeneratedBlock& block, size_t count, std::string_view noun, std::string_view folder);

}  // namespace bellek::store
