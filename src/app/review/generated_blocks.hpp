#pragma once

#include <span>

#include "app/workspace.hpp"

namespace bellek::app {

// An instruction file or an agent's definition whose generated blocks are not what the store calls for.
struct BlockChange {
  fs::path file;
  Result<std::string> contents;  // what it should hold, or why it cannot be edited
  std::uint64_t hash_before = 0;
};

// An agent's definition gets its first block only when one of its pages is among the `touched` files.
std::vector<BlockChange> outdated_blocks(const store::Project& project, const store::Listing& listing,
                                         std::span<const fs::path> touched = {});
Result<> write_block(const BlockChange& change);

}  // namespace bellek::app
