#pragma once

#include "app/workspace.hpp"
#include "learning/conditions.hpp"

namespace bellek::app {

learning::ConditionChecker condition_checker(const store::Project& project);

struct StalePage {
  std::string path;
  std::uint32_t line;
  std::string reason;
};

// Truth whose condition has come true. It reads the watched files, but no page.
std::vector<StalePage> stale_pages(const Workspace& workspace, const recall::Index& index);
std::vector<StalePage> stale_pages(const Workspace& workspace);

}  // namespace bellek::app
