#pragma once

#include "recall/index.hpp"

namespace bellek::recall {

// Removes from the cache what it knows of some chunks: their vectors, and every worktree's snapshot,
// since those hold their words.
Result<> purge_chunks(const Corpus& corpus, std::span<const std::uint64_t> keys);

// Drops the vectors that no worktree's index uses, once they outnumber those in use by thousands. A few are
// worth keeping for other branches. Fault::busy while an indexer runs.
Result<> prune_vectors(const Corpus& corpus);
// Drops all of those, if an older detector of secrets read the texts that they were made from.
Result<> prune_outdated_vectors(const Corpus& corpus);

}  // namespace bellek::recall
