#pragma once

#include "app/output.hpp"
#include "app/workspace.hpp"
#include "steering/goal.hpp"

namespace bellek::app {

struct GoalRequest {
  std::string session;
  std::string action;  // set, done, clear, pause, resume or show; only a person may set
  std::string text;    // the goal, or the reason for a pause
};

Result<Output> run_goal(const Workspace& workspace, const GoalRequest& request);

Json goal_data(const std::optional<state::Goal>& goal);

}  // namespace bellek::app
