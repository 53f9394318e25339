#pragma once

#include <string>
#include <vector>

#include "workspace/workspace.hpp"

namespace bellek::health {

struct Check {
  enum class Level : std::uint8_t {
    ok,
    note,     // worth knowing; recall works, or mends itself
    problem,  // something is not working
  };

  std::string subject;
  Level level;
  std::string message;
  std::string remedy;  // the command or step that mends it
};

enum class Depth : std::uint8_t {
  quick,
  thorough,  // also reads the whole model, the database and every wiki page
};

// The health of this installation in this project.
std::vector<Check> run_checks(const Workspace& workspace, Depth depth);

}  // namespace bellek::health
