#pragma once

#include <string_view>

#include "recall/ranking.hpp"

// Prompts in a language that the notes are not in.
namespace bellek::recall {

// Whether the gate stays shut on a prompt with three words that are neither the notes' nor English, or
// two if no word matched.
bool needs_translation(std::string_view prompt, const Ranking& ranking);
// Whether, besides, the best note only just missed the gate.
bool is_near_miss(std::string_view prompt, const Ranking& ranking);

}  // namespace bellek::recall
