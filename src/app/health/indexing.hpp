#pragma once

#include "app/output.hpp"
#include "app/workspace.hpp"
#include "util/progress.hpp"

namespace bellek::app {

// Indexes on all cores. Without the model, or with `words_only`, it makes no new vectors.
Result<Output> index_now(const Workspace& workspace, bool words_only, const util::Progress& progress);

// The detached indexer. Nobody sees its output, so a failure is counted.
void index_in_background(const Workspace& workspace);

// Downloads or converts the configured model if need be, and proves that it works.
// `folder` need not be in a project.
Result<Output> warm_model(const fs::path& folder, const util::Progress& progress);

}  // namespace bellek::app
