#pragma once

#include <deque>

#include "map/atlas.hpp"
#include "search/collection.hpp"

namespace bellek::map {

// Cached indexes searched as one, with what each of their documents stands for.
struct Field {
  // Adds one index for each segment. `meanings` has a number for each of the segments' items.
  void add(const util::Segments& segments, std::span<const search::TextIndex* const> indexes,
           std::span<const Id> meanings);

  search::Collection collection;
  std::vector<Id> meaning;  // k_none for what the tree no longer holds
};

// The search indexes of the mapped files and of the commits' messages. Only a map for a task needs them.
class CodeIndex {
 public:
  explicit CodeIndex(const Atlas& atlas);
  CodeIndex(const CodeIndex&) = delete;

  Field contents;  // in chunks, cut by chunk_starts()
  Field paths;
  Field names;     // of what a file defines
  Field messages;  // these stand for Atlas::changes

 private:
  void add_root(const Atlas& atlas, std::uint32_t root);

  std::vector<util::Segments> m_segments;
  std::deque<search::TextIndex> m_indexes;
};

// The definition that each chunk of a file starts with; k_none for the first.
std::vector<Id> chunk_starts(const code::Facts& facts);

}  // namespace bellek::map
