#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "search/cognates.hpp"

// The tables of words that are built into the program from data/.
namespace bellek::search {

// Rows of `key<TAB>value`, sorted by their bytes, in text that outlives the table.
class SortedTable {
 public:
  explicit SortedTable(std::string_view text);
  // Empty if the key is not listed.
  std::string_view find(std::string_view key) const;

 private:
  std::vector<std::string_view> m_rows;
};

enum class StopWord : std::uint8_t { no, english, turkish };

// Whether a folded word is too common to mean anything, and in which language.
StopWord stop_word(std::string_view word);

// How much a stem says about a prompt's subject: 1 if everyday prompts to coding agents never hold
// it, falling towards 0 for `fix`, `test` and `commit`.
float topicality(std::string_view stem);

// The English that developers use for a folded Turkish word, however it is inflected: `yedegini`
// gives `backup`. Empty for a word that the glossary lacks. The lexicon knows far more words, but
// not that a `kume` is a cluster.
std::vector<Neighbour> glossary_translations(std::string_view word);
// Translations from a list of the general language, many of whose stems are English words too.
std::vector<Neighbour> general_translations(std::string_view word);

// The reverse: the Turkish stems that translate to a word with this English stem.
std::vector<std::string_view> turkish_stems_for(std::string_view english_stem);

// English words near in meaning to a folded word of any language: its translations, or the synonyms
// of an English word. An inflected word is found by its longest listed beginning.
// tools/derive_lexicon.py makes the table.
std::vector<Neighbour> english_neighbours(std::string_view word);

// Whether it is one of the 21,000 or so commonest words of English.
bool is_english(std::string_view word);

}  // namespace bellek::search
