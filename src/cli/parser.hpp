#pragma once

#include <span>
#include <variant>

#include "cli/help.hpp"

namespace bellek::cli {

struct Invocation {
  const Operation* command;
  commands::Call call;
};

// What to run, or the text that was asked for (help, the version). Bad arguments are Fault::misuse.
// This is the one file that includes CLI11, which is slow to compile.
Result<std::variant<Invocation, std::string>> parse(const Operations& operations,
                                                    std::span<const std::string_view> arguments);

}  // namespace bellek::cli
