#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "util/files.hpp"

namespace bellek::clients {

struct ShellWord {
  std::string text;      // with quotes and escapes removed
  bool expands = false;  // holds a variable or a wildcard, so the shell saw other text
};

struct ShellCommand {
  std::vector<ShellWord> words;
  std::vector<ShellWord> inputs;  // files after <
};

// The simple commands of a POSIX shell script, in order. Nothing is run or expanded. Comments,
// output redirections and here-documents are left out; any text gives some answer.
std::vector<ShellCommand> split_commands(std::string_view script);

// The files that a script started in `folder` shows with cat, sed, head, grep and their like:
// absolute, in order and each once.
std::vector<fs::path> files_read_by(std::string_view script, const fs::path& folder);

}  // namespace bellek::clients
