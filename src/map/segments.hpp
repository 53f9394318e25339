#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "util/files.hpp"
#include "util/sections.hpp"

namespace bellek::map {

// Bytes that stay valid while any copy lives: a mapped file, or what could not be saved as one.
struct Block {
  std::shared_ptr<const void> owner;
  std::string_view bytes;
};

// A cache file is its sections and then their checksum, seeded with `key`: whatever decides whether
// it is current. Nothing if it is absent, damaged or was saved under another key.
std::optional<Block> load_block(const fs::path& path, std::uint64_t key);
// Saving is a courtesy to the next call, so a read-only cache is no error.
Block save_block(const fs::path& path, std::uint64_t key, std::string sections);

// Derived data for items that are known by their content, kept in files that never change, so that all
// worktrees and branches share them with no lock. What no file holds is made, on all cores, and saved
// as further segments. When small ones have piled up they are removed, and so made again as one.
class Segments {
 public:
  struct Item {
    std::uint64_t key;
    size_t weight;  // about the bytes of its source
  };
  struct Segment {
    Block block;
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
    size_t batches_per_core;
    // Adds the sections for these items, by their numbers. False keeps the result from being saved.
    std::function<bool(std::span<const size_t>, util::SectionWriter&)> make;
  };

  Segments() = default;
  Segments(const Recipe& recipe, std::span<const Item> items);

  std::vector<Segment> segments;
  std::vector<Slot> slots;  // for each item
};

}  // namespace bellek::map
