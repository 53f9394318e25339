#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace bellek::learning {

// Every marker holds this, so text without it need not be parsed.
inline constexpr std::string_view k_marker_start = "<!--";
inline constexpr size_t k_learning_limit = 16384;

// What the `<!-- learning: text -->` markers of an agent's Markdown say, outside code. Also reads
// the older form, with `topic:`, `kind:` and `body:` lines.
std::vector<std::string> find_markers(std::string_view markdown);

// The same for the same words, however they are spaced or wrapped.
std::string learning_id(std::string_view payload);

}  // namespace bellek::learning
