#pragma once

#include "workspace/output.hpp"
#include "workspace/workspace.hpp"

// How a person sees and stops what the hooks say.
namespace bellek::recall {

// What the hooks last injected and why, and why they have been silent since.
Result<Output> last_injection(const Workspace& workspace);

// How often the hooks spoke, and which pages were offered and then opened.
Result<Output> recall_stats(const Workspace& workspace);

// `page` is a path, from the root or from `folder`, or a topic that names one page.
Result<Output> set_muted(const Workspace& workspace, const fs::path& folder, std::string_view page,
                         bool muted);
Result<Output> list_muted(const Workspace& workspace);

Result<Output> switch_hooks(const Workspace& workspace, bool on);

}  // namespace bellek::recall
