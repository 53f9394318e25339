#pragma once

#include "recall/searcher.hpp"
#include "steering/goal_and_plan.hpp"
#include "util/files.hpp"
#include "workspace/output.hpp"

namespace bellek::session {

struct Briefed {
  std::string session;  // may be empty
  steering::GoalAndPlan course;
  bool headless = false;  // with no person at hand, it is not reminded of what awaits draining or review
};

// What an agent is told when its context starts, within 3,000 bytes.
std::string session_briefing(const Workspace& workspace, const recall::Index& index, const Briefed& agent);
// The part of that which a compaction must not lose. It comes from files alone, so hook entries that run
// at the same time agree on it.
std::string compaction_briefing(const Workspace& workspace, std::string_view session);
// memory.md and the latest decisions within 1,200 bytes, then the index of that agent's own knowledge.
std::string subagent_briefing(const Workspace& workspace, std::string_view agent_name);

// The commands. `session` may be empty.
Result<Output> session_start(const Workspace& workspace, std::string_view session);
Result<Output> dump(const Workspace& workspace, std::string_view session, size_t budget);
inline constexpr size_t k_dump_budget = 12'000;

// The conversation's step and goal and what awaits the person, on one short line. It reads only the state,
// and outside a project it is empty. `session` may be empty.
Output status_line(const fs::path& folder, std::string_view session);

}  // namespace bellek::session
