#pragma once

#include "state/activity.hpp"
#include "steering/plan.hpp"
#include "workspace/workspace.hpp"

// Who is at work, and what they did.
namespace bellek::conversations {

// The latest turns, newest first, of one conversation or, if `session` is empty, of all.
Result<std::vector<state::Turn>> latest_turns(const Workspace& workspace, std::string_view session,
                                              size_t limit);

// A conversation whose hooks have fired lately.
struct LiveAgent {
  state::Presence presence;
  std::optional<state::Goal> goal;
  steering::Plan plan;
  std::string last_activity;
};
Result<std::vector<LiveAgent>> live_agents(const Workspace& workspace);

// A few lines for each turn, as `log` and the full briefing show them.
std::string describe(const std::vector<state::Turn>& turns);
// The client, the worktree and the conversation's id.
std::string describe(const state::Presence& presence);
// The first few files, and a count of the rest.
std::string files_line(const std::vector<std::string>& files);

}  // namespace bellek::conversations
