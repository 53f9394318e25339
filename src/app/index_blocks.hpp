#pragma once

#include "app/workspace.hpp"

namespace bellek::app {

// An instruction file whose generated blocks are not what the store calls for.
struct BlockChange {
  fs::path file;
  Result<std::string> contents;  // what it should hold, or why it cannot be edited
};

std::vector<BlockChange> outdated_blocks(const Workspace& workspace);
Result<> write_block(const BlockChange& change);

}  // namespace bellek::app
