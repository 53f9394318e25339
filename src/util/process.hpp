#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "util/files.hpp"

namespace bellek::util {

struct Finished {
  int status = 0;  // the exit code, or 128 plus the signal
  std::string output;
  std::string errors;
};

// Runs a program from PATH, with no shell and no input, and waits for it. `while_waiting`, if
// given, is called about ten times a second. Fault::missing if there is no such program.
Result<Finished> run(const std::vector<std::string>& arguments,
                     const std::function<void()>& while_waiting = {});

// Starts a program in a session of its own, holding none of this process's files or pipes, and
// does not wait: clients wait for whoever holds a hook's output.
Result<> start_detached(const std::vector<std::string>& arguments);

// Makes this process yield the processor to all others.
void lower_priority();

std::optional<fs::path> find_program(std::string_view name);
// The running binary.
fs::path own_program();

}  // namespace bellek::util
