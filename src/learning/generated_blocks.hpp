#pragma once

#include <span>
#include <string>
#include <vector>

#include "store/project.hpp"
#include "store/sources.hpp"

namespace bellek::learning {

// An instruction file or an agent's definition whose generated blocks are not what the store calls for.
struct BlockChange {
  fs::path file;
  Result<std::string> contents;  // what it should hold, or why it cannot be edited
  std::uint64_t hash_before = 0;
  std::vector<std::string> notices;  // for whoever writes it to pass on: each quotes a line that goes
};

// A line that a person wrote in such a file about a page that is gone or was just changed. bellek leaves it
// as it is, so the person must be told.
struct LineToRevise {
  fs::path file;
  size_t line;
  std::string message;
};

struct BlockReview {
  std::vector<BlockChange> changes;
  std::vector<LineToRevise> lines_to_revise;
};

// Compares every block with the store. A file that git does not ignore lists no private page. An agent's
// definition gets its first block only when one of its pages is among the `touched` files.
BlockReview review_blocks(const store::Project& project, const store::Listing& listing,
                          std::span<const fs::path> touched = {});

Result<> write_block(const BlockChange& change);

}  // namespace bellek::learning
