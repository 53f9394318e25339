#pragma once

#include <span>
#include <string_view>

namespace bellek::util {

// The insertions, deletions, replacements and swaps of neighbours, in bytes, that turn `a` into `b`.
size_t edit_distance(std::string_view a, std::string_view b);

// The one of `known` that `typed` is most likely a slip for, or the start or end of; empty if there
// are none. Only the first hundred bytes of each count.
std::string_view nearest(std::string_view typed, std::span<const std::string_view> known);

}  // namespace bellek::util
