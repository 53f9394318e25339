#pragma once

#include "app/workspace.hpp"

namespace bellek::app {

// What an agent is told when its context starts. With no person at hand it is not reminded of what
// awaits draining or review.
std::string session_briefing(const Workspace& workspace, const recall::Index& index, std::string_view session,
                             bool headless);

// memory.md and the latest decisions within 1,200 bytes, then the index of that agent's own knowledge.
std::string subagent_briefing(const Workspace& workspace, std::string_view agent_name);

// Said once after a long stretch with no learning.
std::string nudge();

}  // namespace bellek::app
