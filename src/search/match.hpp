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

// Scores every document for a query. Words that no document holds are expanded across languages, so
// that a Turkish question finds an English page.
Match match(const Collection& collection, const std::vector<QueryWord>& query);

}  // namespace bellek::search
