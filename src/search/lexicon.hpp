#pragma once

#include <string_view>
#include <vector>

#include "search/cognates.hpp"

namespace bellek::search {

// English words near in meaning to a folded word of any language: its translations, or the synonyms
// of an English word. An inflected word is found by its longest listed beginning.
// tools/derive_lexicon.py makes the table.
std::vector<Neighbour> english_neighbours(std::string_view word);

// Whether it is one of the 21,000 or so commonest words of English.
bool is_english(std::string_view word);

}  // namespace bellek::search
