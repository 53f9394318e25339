#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace bellek::util {

// The hunks of a unified diff with three lines of context; empty if the texts are the same. The lines are
// compared as they are, and printed as `shown` gives them, which must keep a text's line ends.
std::string unified_diff(std::string_view before, std::string_view after,
                         const std::function<std::string(std::string_view)>& shown = {});

// For each line of `after`, the index of the equal line of `before` that it carries on, whether that stayed
// in its place or moved. Nothing for a new line. No line of `before` is given twice.
std::vector<std::optional<size_t>> line_origins(std::span<const std::string_view> before,
                                                std::span<const std::string_view> after);

// `text`, which has LF line ends, with those of `original`, which may be mixed: a line that the original has
// keeps its own, and the other lines get the usual one.
std::string with_own_line_ends(std::string_view original, std::string_view text);

}  // namespace bellek::util
