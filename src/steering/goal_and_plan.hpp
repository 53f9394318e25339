#pragma once

#include "state/conversations.hpp"
#include "steering/goal.hpp"
#include "steering/plan.hpp"
#include "workspace/output.hpp"
#include "workspace/workspace.hpp"

namespace bellek::steering {

struct GoalAndPlan {
  std::optional<state::Goal> goal;  // unless it is over
  Plan plan;
  fs::path home;  // the project's root, if the agent works outside it

  // The goal, the stepper and how to move them, for the model; empty if there is neither.
  std::string text(std::string_view session, size_t goal_bytes, size_t stepper_bytes) const;
};

Result<GoalAndPlan> load_goal_and_plan(state::Conversations& conversations, std::string_view session);

struct GoalRequest {
  std::string session;
  std::string action;  // set, done, clear, pause, resume or show; only a person may set
  std::string text;    // the goal, or the reason for a pause
};

Result<Output> run_goal(const Workspace& workspace, const GoalRequest& request);

Json goal_data(const std::optional<state::Goal>& goal);

struct PlanRequest {
  std::string session;
  std::string action;              // set, add, next, skip, clear, show or adopt
  std::vector<std::string> steps;  // for adopt, the other conversation's id
  bool by_agent = false;           // so the rules that it prints reach the conversation
};

// Prints the stepper and, on moving to a step, the rules that the step cites or matches.
Result<Output> run_plan(const Workspace& workspace, const PlanRequest& request);

Json plan_data(const Plan& plan);

}  // namespace bellek::steering
