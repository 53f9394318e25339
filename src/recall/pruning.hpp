#pragma once

#include "recall/index.hpp"

namespace bellek::recall {

// Removes from the cache what it knows of some chunks: their vectors, and every worktree's snapshot,
// since those hold their words.
Result<> purge_chunks(const Corpus& corpus, std::span<const std::uint64_t> keys);

// Drops the vectors that no worktree's index uses, once they outnumber those in use by thousands. A few are
// worth keeping for other branches. Fault::busy while an indexer runs.
Result<> prune_vectors(const Corpus& corpus);
// Drops every unused vector after an upgrade, since an older build may have left a secret in its text.
Result<> prune_outdated_vectors(const Corpus& corpus);

}  // namespace bellek::recall
