#pragma once

#include <string>
#include <vector>

#include "search/cognates.hpp"
#include "search/words.hpp"

namespace bellek::search {

struct QueryWord {
  std::string text;
  Word::Shape shape;
  std::vector<std::string> terms;
  std::vector<Neighbour> translations;  // from the glossary
  bool is_name;
  float topicality;  // see word_lists.hpp
};

// The distinct words of a query, without stop words. Time is bounded for any length: of a long text
// both ends count in full, and the middle adds its first few thousand new words.
std::vector<QueryWord> parse_query(std::string_view text);

}  // namespace bellek::search
