#pragma once

#include <span>
#include <variant>

#include "cli/command.hpp"

namespace bellek::cli {

struct Invocation {
  const Command* command;
  Arguments arguments;
};

// What to run, or the text that was asked for (help, the version). Bad arguments are Fault::misuse.
// This is the one file that includes CLI11, which is slow to compile.
Result<std::variant<Invocation, std::string>> parse(const std::vector<CommandGroup>& groups,
                                                    std::span<const std::string_view> arguments);

}  // namespace bellek::cli
