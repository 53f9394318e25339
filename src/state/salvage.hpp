#pragma once

#include <string>
#include <vector>

#include "util/files.hpp"

namespace bellek::state {

struct Salvage {
  fs::path kept;  // the damaged file, byte for byte
  std::int64_t rows = 0;
  std::vector<std::string> incomplete;  // the tables that may have lost some
};

// Sets a damaged state.db aside, and puts in its place a sound one with every row that can still be read.
// If the queue is incomplete, the transcripts will be read again.
Result<Salvage> salvage(const fs::path& state_dir);

}  // namespace bellek::state
