#pragma once

#include "store/generated_block.hpp"
#include "store/sources.hpp"

namespace bellek::store {

// The `wiki:index` block for the project's own wiki: how to read the notes, then a line for each
// page, sorted by path. Pages past the block's size limit are counted in a last line.
GeneratedBlock wiki_index(const Project& project, const Listing& listing);

}  // namespace bellek::store
