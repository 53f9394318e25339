#pragma once

#include "app/output.hpp"
#include "app/workspace.hpp"
#include "steering/plan.hpp"

namespace bellek::app {

struct PlanRequest {
  std::string session;
  std::string action;              // set, add, next, skip, clear, show or adopt
  std::vector<std::string> steps;  // for adopt, the other conversation's id
  bool by_agent = false;           // so the rules that it prints reach the conversation
};

// Prints the stepper and, on moving to a step, the rules that the step cites or matches.
Result<Output> run_plan(const Workspace& workspace, const PlanRequest& request);

Json plan_data(const steering::Plan& plan);

}  // namespace bellek::app
