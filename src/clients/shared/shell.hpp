#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "util/files.hpp"

// Reads the shell scripts that agents run, well enough to tell which programs they start on which files.
// Nothing is run or expanded, and any text gives some answer.
namespace bellek::clients {

struct ShellWord {
  std::string text;      // with quotes and escapes removed
  bool expands = false;  // holds a variable or a wildcard, so the shell saw other text
};

struct ShellCommand {
  std::vector<ShellWord> words;
  std::vector<ShellWord> inputs;  // files after <
};

// The simple commands of a POSIX script, in order, without comments, outputs and here-documents.
std::vector<ShellCommand> split_commands(std::string_view script);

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

// The files that a script started in `folder` shows with cat, sed, head, grep and their like:
// absolute, in order and each once.
std::vector<fs::path> files_read_by(std::string_view script, const fs::path& folder);

}  // namespace bellek::clients
