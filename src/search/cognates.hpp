#pragma once

#include <string>
#include <vector>

#include "search/postings.hpp"

namespace bellek::search {

// A word that may stand for another, and how alike they are, up to 1.
struct Neighbour {
  std::string word;
  float similarity;
};

// Finds the indexed words that sound like a given one: loanwords (enflasyon, inflation), words with
// foreign suffixes (deploylar) and typing mistakes. Likeness is Dice's coefficient over the pairs and
// triples of letters of a spelling that evens out the differences between languages.
class Cognates {
 public:
  Cognates() = default;
  explicit Cognates(util::SectionReader& reader);

  // Every word that is at least `least` alike, in no order.
  std::vector<Neighbour> find(std::string_view word, float least) const;

  // Indexes those of `words` that are spelt in Latin or Cyrillic letters alone.
  static void write(const util::StringTable& words, util::SectionWriter& writer);

 private:
  util::StringTable m_words;
  std::span<const std::uint8_t> m_gram_counts;
  Postings m_words_by_gram;
};

}  // namespace bellek::search
