#pragma once

#include <string>
#include <vector>

#include "search/collection.hpp"
#include "search/query.hpp"

namespace bellek::search {

// A sum of BM25 over words, in full and with each word weighted by its topicality.
struct Sum {
  float all = 0;
  float topical = 0;
};

struct Evidence {
  Sum direct;    // from the query's words as they are
  Sum expanded;  // from stand-ins for those that the collection does not know

  float total() const { return direct.all + expanded.all; }
};

struct MatchedWord {
  std::string text;
  bool known;
  std::vector<std::string> stand_ins;  // translations and cognates that the collection has, best first
};

struct QueryFacts {
  std::vector<MatchedWord> words;
  float highest_idf = 0;
  Sum idf;                         // unknown words count at the highest
  float unknown_share = 0;         // of idf.all
  bool names_the_unknown = false;  // it has a proper name that no document mentions
};

struct Match {
  std::vector<Evidence> documents;  // the mean of the whole document's and its best chunk's
  std::vector<Evidence> chunks;
  QueryFacts query;
};

// Scores every document and chunk for a query. This is the top of the search by words:
//
// 1. words.hpp cuts text into folded words, and terms.hpp reduces each word to a term, such as its stem.
// 2. A TextIndex maps each term to the chunks that hold it. A Collection joins several indexes, hides their
//    outdated documents, and gives BM25 for one word.
// 3. parse_query() gives the words of the query, each with its terms and its topicality.
// 4. A word that the collection knows is scored as it is, which is the direct evidence.
// 5. For any other word, stand-ins are scored: translations, synonyms and words that sound alike. That is the
//    expanded evidence, by which a Turkish question finds an English page.
//
// The two kinds of evidence are kept apart, so that each caller can weigh them.
Match match(const Collection& collection, const std::vector<QueryWord>& query);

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
