#pragma once

#include <string>
#include <vector>

#include "search/query.hpp"

namespace bellek::map {

// What the text of a task offers for finding files.
struct Task {
  struct Word {
    search::QueryWord query;
    float weight;
    bool is_in_title;
  };
  // Two terms that follow each other.
  struct Pair {
    std::string first;
    std::string second;
    float weight;
  };
  // An identifier, or a path with or without its folders.
  struct Mention {
    std::string text;
    float weight;
  };

  std::vector<Word> words;
  std::vector<Pair> pairs;
  std::vector<Mention> identifiers;
  std::vector<Mention> paths;
  bool is_english = true;
  bool is_about_tests = false;
};

Task read_task(std::string_view text);

}  // namespace bellek::map
