#pragma once

#include "app/workspace.hpp"
#include "state/conversations.hpp"
#include "steering/plan.hpp"

namespace bellek::app {

struct Course {
  std::optional<state::Goal> goal;  // unless it is over
  steering::Plan plan;
  fs::path home;  // the project's root, if the agent works outside it

  // The goal, the stepper and how to move them, for the model; empty if there is neither.
  std::string text(std::string_view session, size_t goal_bytes, size_t stepper_bytes) const;
};

Result<Course> load_course(state::Conversations& conversations, std::string_view session);

}  // namespace bellek::app
