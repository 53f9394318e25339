#pragma once

#include "util/console.hpp"
#include "workspace/output.hpp"
#include "workspace/workspace.hpp"

namespace bellek::health {

// Indexes on all cores. Without the model, or with `words_only`, it makes no new vectors.
Result<Output> index_now(const Workspace& workspace, bool words_only, const util::Progress& progress);

// The detached indexer. Nobody sees its output, so a failure is counted.
void index_in_background(const Workspace& workspace);

// Downloads or converts the configured model if need be, and proves that it works.
// `folder` need not be in a project.
Result<Output> warm_model(const fs::path& folder, const util::Progress& progress);

// The detached upkeep: forgets what is old, so that years of use neither slow a hook nor fill the disk.
void tidy_in_background(const Workspace& workspace);

}  // namespace bellek::health
