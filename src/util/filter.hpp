#pragma once

#include <chrono>
#include <map>

#include "util/process.hpp"

namespace bellek::util {

// A program that turns a short input into a short output, and may not be trusted to end.
struct Filter {
  std::vector<std::string> arguments;
  std::map<std::string, std::optional<std::string>> variables;  // to set, or to take out of the environment
  fs::path folder;
  std::chrono::milliseconds deadline;
};

// The input must fit in a pipe: 16 KB. Past the deadline or 1 MB of output, the program is killed with all
// that it started, which is Fault::busy.
Result<Finished> run_filter(const Filter& filter, std::string_view input);

// As run(), with such an input: for what must not be in the arguments, which anyone can read.
Result<Finished> run_with_input(const std::vector<std::string>& arguments, std::string_view input,
                                const std::function<void()>& while_waiting);

}  // namespace bellek::util
