#pragma once

#include <string>
#include <string_view>
#include <vector>

// What a machine can tell about a claim's wording, in English and Turkish.
namespace bellek::learning {

// The words that hedge, outside code and quotations, each once.
std::vector<std::string> hedges_in(std::string_view text);

struct Wordiness {
  size_t line;          // from 1
  std::string message;  // the words to drop, and the line without them
};

// Lines with articles, filler, hedges or connectives. A rewrite only ever drops such words, so
// negations, code, paths, numbers and quoted strings stay exact.
std::vector<Wordiness> lint_terse(std::string_view markdown);

}  // namespace bellek::learning
