#pragma once

#include "search/collection.hpp"
#include "search/query.hpp"

namespace bellek::search {

// A word of the collection that may mean what an unknown word of the query means.
struct StandIn {
  std::string word;
  float weight;  // how sure that is, up to 1
  float topicality;
  WordScores scores;
};

// From the glossary, the lexicon and the collection's own spellings; surest first.
std::vector<StandIn> find_stand_ins(const Collection& collection, const QueryWord& word);

// The terms of a word that the collection knows, with those of its translation, so that notes in
// English and in Turkish are both found.
std::vector<std::string> forms_across_languages(const Collection& collection, const QueryWord& word);

}  // namespace bellek::search
