#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "util/cache_file.hpp"
#include "util/sections.hpp"

namespace bellek::map {

// Derived data for items that are known by their content, kept in files that never change, so that all
// worktrees and branches share them with no lock. What no file holds is made, and saved
// as further segments. When small ones have piled up they are removed, and so made again as one.
class Segments {
 public:
  struct Item {
    std::uint64_t key;
    size_t weight;  // about the bytes of its source
  };
  struct Segment {
    util::CacheBytes block;
    std::span<const std::uint64_t> keys;
    util::SectionReader payload;  // what `make` added
  };
  struct Slot {
    std::uint32_t segment;
    std::uint32_t position;
  };
  struct Recipe {
    fs::path folder;
    std::uint64_t format;
    size_t batches;    // that a large job is cut into; a huge one has more
    unsigned threads;  // that each make a batch
    // Adds the sections for these items, by their numbers. False keeps the result from being saved.
    std::function<bool(std::span<const size_t>, util::SectionWriter&)> make;
  };

  Segments() = default;
  Segments(const Recipe& recipe, std::span<const Item> items);

  std::vector<Segment> segments;
  std::vector<Slot> slots;  // for each item
};

}  // namespace bellek::map
