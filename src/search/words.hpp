#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace bellek::search {

// A word of a text, folded: lower case, no diacritics, and i for ı, so that `IŞIK`, `ışık` and
// `isik` are one word.
struct Word {
  enum class Shape : std::uint8_t {
    letters,    // can be stemmed, translated and misspelt
    literal,    // holds a digit
    compound,   // a whole identifier with its separators removed; its parts are words too
    ideograms,  // one or two characters of a script that has no spaces
  };

  std::string_view text;  // valid only during the visit
  Shape shape;
  bool beyond_ascii = false;  // as it was written
  bool is_name = false;       // capitalised in the middle of a sentence
};

// Visits the words of `text`, which may be any bytes. Suffixes after an apostrophe (`deploy'u`) are
// dropped. `authClient.max_age` gives auth, client, authclient, max, age, maxage, authclientmaxage.
void for_each_word(std::string_view text, const std::function<void(const Word&)>& visit);

// As for_each_word, but also visits the languages that one letter names, such as `C++`, `C#` and `R`. They
// are literal. Indexes and queries are read in this way.
void for_each_search_word(std::string_view text, const std::function<void(const Word&)>& visit);

// The characters of a pair of ideograms that can be words by themselves, which kana and Thai letters cannot.
// Any other word has none.
std::vector<std::string_view> one_character_words(std::string_view word, Word::Shape shape);

}  // namespace bellek::search
