#pragma once

#include "cli/command.hpp"

namespace bellek::cli {

// Refuses unless a person is at a terminal. It guards against accidents, and is no security boundary.
Result<> require_person();

// As in_project, for one of a person's commands.
template <typename Operation>
auto for_person(Operation operation) {
  return [operation](const Arguments& arguments) -> Result<Output> {
    TRY(require_person());
    return in_project(operation)(arguments);
  };
}

}  // namespace bellek::cli
