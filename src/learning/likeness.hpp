#pragma once

#include <string>
#include <string_view>

// How far two claims agree, by their words.
namespace bellek::learning {

// The share of `claim`'s terms that `text` also has; 0 for a claim with none.
float containment(std::string_view claim, std::string_view text);

// The sentence of `text` that has most of a sentence of `claim`, but the opposite sign or other
// numbers; empty if there is none.
std::string contradicted_sentence(std::string_view claim, std::string_view text);

// Whether one text says what the other does: `least` of the terms of one are in the other, and
// neither contradicts it.
bool says_the_same(std::string_view a, std::string_view b, float least);

}  // namespace bellek::learning
