#pragma once

#include <string_view>
#include <vector>

#include "search/cognates.hpp"

namespace bellek::search {

// The English that developers use for a folded Turkish word, however it is inflected: `yedegini`
// gives `backup`. Empty for a word that the glossary lacks. The lexicon knows far more words, but
// not that a `kume` is a cluster.
std::vector<Neighbour> glossary_translations(std::string_view word);
// The same from a list of the general language, many of whose stems are English words too.
std::vector<Neighbour> general_translations(std::string_view word);

// The reverse: the Turkish stems that translate to a word with this English stem.
std::vector<std::string_view> turkish_stems_for(std::string_view english_stem);

}  // namespace bellek::search
