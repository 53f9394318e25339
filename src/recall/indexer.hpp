#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "recall/index.hpp"
#include "util/console.hpp"

namespace bellek::recall {

struct IndexerOptions {
  const encoder::Encoder* encoder = nullptr;  // of the corpus's model; null leaves vectors as they are
  // In the background it takes half the cores, and leaves if another indexer runs or wants to.
  // In the foreground it takes them all, and waits its turn.
  bool background = false;
  util::Progress progress = util::no_progress;
};

struct IndexerReport {
  IndexHealth health;  // afterwards
  size_t embedded_chunks = 0;
  size_t embedded_tokens = 0;
  double embedding_seconds = 0;
};

// Brings the worktree's snapshot and the shared vectors up to date, including changes made while it
// runs. It may be killed at any point: the snapshot is replaced whole, and vectors are kept in batches.
// Fault::busy if a background run left.
Result<IndexerReport> update_index(const Corpus& corpus, const IndexerOptions& options);

bool indexer_is_running(const Corpus& corpus);

// Everyday prompts that call for no note ("commit this", "testleri çalıştır"). How near a chunk lies
// to them tells how near it lies to any prompt at all, whatever the project.
std::vector<std::string_view> chores();

}  // namespace bellek::recall
