#pragma once

#include "clients/dialect.hpp"
#include "clients/setup_plan.hpp"

namespace bellek::clients {

// The names under which bellek's skills are in the plan's folder, before the plan and after it.
struct SkillNames {
  std::vector<std::string> before;
  std::vector<std::string> after;
};

// Plans to install or remove the skills. `command` is how they tell the agent to run bellek.
SkillNames plan_skills(SetupPlan& plan, const Dialect& dialect, std::string_view command);

}  // namespace bellek::clients
