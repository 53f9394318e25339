#pragma once

#include <string>
#include <vector>

#include "clients/setup.hpp"
#include "learning/lint.hpp"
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
std::vector<Check> run_checks(const Workspace& workspace, Depth depth,
                              const clients::OwnOperations& operations);

// Lints the project's own store. With a `base` revision, it also finds history that was edited since.
Result<std::vector<learning::Problem>> check_store(const Workspace& workspace, const std::string& base);

}  // namespace bellek::health
