#pragma once

#include <chrono>
#include <functional>
#include <map>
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

// One from PATH, run with no shell.
struct Program {
  using Variables = std::map<std::string, std::optional<std::string>>;

  std::vector<std::string> arguments;
  Variables variables;  // to set, or to take out of the environment
  fs::path folder;
};

// Runs it and waits; Fault::missing if there is no such program. `input` is for what must not be in the
// arguments, which anyone can read, and must fit in a pipe: 16 KB. `while_waiting` is called about ten times
// a second.
Result<Finished> run(const Program& program, std::string_view input = {},
                     const std::function<void()>& while_waiting = {});

// The same for one that may not be trusted to end. Past the deadline or 1 MB of output it is killed with all
// that it started, which is Fault::busy.
Result<Finished> run_within(std::chrono::seconds deadline, const Program& program, std::string_view input);

// Starts a program in a session of its own, holding none of this process's files or pipes, and
// does not wait: clients wait for whoever holds a hook's output.
Result<> start_detached(const std::vector<std::string>& arguments);

// Makes this process yield the processor to all others.
void lower_priority();

std::optional<fs::path> find_program(std::string_view name);
// The running binary.
fs::path own_program();

}  // namespace bellek::util
