#pragma once

#include "recall/searcher.hpp"
#include "state/activity.hpp"
#include "steering/goal_and_plan.hpp"
#include "util/files.hpp"
#include "workspace/sheet.hpp"

// What an agent is told about the project without asking: at the start of a context, after a compaction and
// as a subagent.
//
// A briefing is paid for in every request that follows it, so each has a budget of bytes. The invariants of
// memory.md take what they need first. The latest decisions, the journal, the tasks and the heaviest files of
// the code each get a share of what is left, and whatever is cut says where the rest is. The notes stand
// inside a frame that marks them as reference, and bellek's own advice stands outside it.
namespace bellek::session {

struct Briefed {
  std::string session;  // may be empty
  steering::GoalAndPlan goal_and_plan;
  bool headless = false;  // with no person at hand, it is not reminded of what awaits draining or review
};

// What an agent is told when its context starts, within 3,000 bytes.
std::string session_briefing(const Workspace& workspace, const recall::Index& index, const Briefed& agent);
// The part of that which a compaction must not lose. It comes from files alone, so hook entries that run
// at the same time agree on it.
std::string compaction_briefing(const Workspace& workspace, std::string_view session);
// memory.md and the latest decisions within 1,200 bytes, then the index of that agent's own knowledge.
std::string subagent_briefing(const Workspace& workspace, std::string_view agent_name);

// The first of these for a command. `session` may be empty.
std::string briefing_on_request(const Workspace& workspace, std::string_view session);

// The long briefing, as text within a budget and as its parts.
struct FullBriefing {
  std::string text;
  Lines invariants;
  Lines decisions;
  Lines journal;
  Lines tasks;
  size_t backlog = 0;
  std::vector<state::Turn> turns;
  std::string map;
};
FullBriefing full_briefing(const Workspace& workspace, std::string_view session, size_t budget);

// The conversation's step and goal and what awaits the person, on one short line. It reads only the state,
// and outside a project it is empty. `session` may be empty.
std::string status_line(const fs::path& folder, std::string_view session);

}  // namespace bellek::session
