#pragma once

#include "state/recall_log.hpp"
#include "workspace/workspace.hpp"

// How a person sees and stops what the hooks say.
namespace bellek::recall {

struct LastInjections {
  std::vector<state::MomentRecord> injections;  // the latest first
  std::optional<state::MomentRecord> latest_prompt;
};
Result<LastInjections> last_injections(const Workspace& workspace, size_t limit);

struct RecallStats {
  std::int64_t fires = 0;     // prompts that got any text
  std::int64_t silences = 0;  // prompts that got none
  std::int64_t consults = 0;  // calls of `retrieve`
  std::vector<state::PageUsage> pages;
  std::vector<state::Deliveries> by_cause;
  std::vector<state::Deliveries> by_conversation;
};
Result<RecallStats> recall_stats(const Workspace& workspace);

// `page` is a path, from the root or from `folder`, or a topic that names one page. Returns its path.
Result<std::string> set_muted(const Workspace& workspace, const fs::path& folder, std::string_view page,
                              bool muted);
Result<std::set<std::string, std::less<>>> muted_pages(const Workspace& workspace);

Result<> switch_hooks(const Workspace& workspace, bool on);

}  // namespace bellek::recall
