#pragma once

#include "recall/indexer.hpp"
#include "util/console.hpp"
#include "workspace/workspace.hpp"

// Keeps what is derived up to date: the model, the indexes, and the size of the state and the caches.
namespace bellek::health {

struct Indexed {
  recall::IndexerReport report;
  std::vector<std::string> warnings;
};
// Indexes on all cores. Without the model, or with `words_only`, it makes no new vectors.
Result<Indexed> index_now(const Workspace& workspace, bool words_only, const util::Progress& progress);

// The detached indexer. Nobody sees its output, so a failure is counted.
void index_in_background(const Workspace& workspace);

struct ReadyModel {
  std::optional<encoder::Model> model;  // none if recall is to go by words alone
  std::vector<std::string> warnings;
};
// Downloads or converts the configured model if need be, and proves that it works.
// It needs no project, so `workspace` may be null.
Result<ReadyModel> warm_model(const Workspace* workspace, const util::Progress& progress);

// A detached job that forgets what is old, so that years of use neither slow a hook nor fill the disk.
void tidy_in_background(const Workspace& workspace);

}  // namespace bellek::health
