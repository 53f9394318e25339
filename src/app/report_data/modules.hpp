#pragma once

#include "app/output.hpp"
#include "steering/rulebook.hpp"

namespace bellek::app {

// The project's code as a few dozen folders, by path, each with its size, churn, notes, rules and imports.
Result<Json> module_data(const store::Project& project, const steering::Rulebook& rules);

}  // namespace bellek::app
