#pragma once

#include "code/link.hpp"
#include "util/sections.hpp"
#include "util/segments.hpp"

namespace bellek::map {

using code::Id;
using code::k_none;

struct CallCounts {
  std::uint32_t proven = 0;
  std::uint32_t guessed = 0;
  std::uint32_t unresolved = 0;
};

// What ranking needs to know about a file. With these, a map reads the facts of only the files that it shows.
struct FileTraits {
  code::Summary summary;
  float rank;       // PageRank
  float substance;  // grows with its lines, definitions and imports
  CallCounts calls;
  bool is_test;
  bool is_ancillary;
  bool is_barrel;
  bool is_entry_point;
};

// The links between the files of a tree, and what follows from them; each table has a row for each file.
struct Graph {
  Graph() = default;
  explicit Graph(util::CacheBytes bytes);
  // Links a tree, and adds all sections but the last, `problems`.
  static void write(const code::SourceTree& tree, util::SectionWriter& writer);

  util::CacheBytes block;
  std::span<const FileTraits> traits;
  util::Lists<Id> imports;
  util::Lists<Id> importers;
  util::Lists<code::Target> targets;  // for each reference
  util::Lists<float> popularity;  // for each definition: the files that use it, a test counting for little
  std::string_view problems;      // with its manifests, one a line
};

}  // namespace bellek::map
