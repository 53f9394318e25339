#pragma once

#include "app/output.hpp"
#include "app/workspace.hpp"
#include "steering/rulebook.hpp"

namespace bellek::app {

// The rules of these keys and those for these files, typed in `folder`. With neither, it lists all.
Result<Output> show_rules(const Workspace& workspace, const std::vector<std::string>& keys,
                          const fs::path& folder, const std::vector<std::string>& files);

// Why a key finds no rule.
std::string no_such_rule(const steering::Rulebook& book, std::string_view typed);

}  // namespace bellek::app
