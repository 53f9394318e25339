#pragma once

#include "clients/shell.hpp"

namespace bellek::clients {

// A program that a script runs, past assignments, keywords and programs that only start it.
struct ShellStep {
  std::string program;  // without its folder
  std::vector<ShellWord> arguments;
  std::vector<ShellWord> inputs;
  fs::path folder;  // in which it runs; empty if that is not known

  fs::path locate(const ShellWord& word) const;
};

// The steps of a script that starts in `folder`. It follows `cd`, and goes into `sh -c`.
std::vector<ShellStep> follow_script(std::string_view script, fs::path folder);

}  // namespace bellek::clients
