#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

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

}  // namespace bellek::search
