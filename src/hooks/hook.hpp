#pragma once

#include <span>
#include <string_view>

namespace bellek::hooks {

// `bellek hook`: reads one payload from standard input and prints the reply, if any. It never fails
// or throws, whatever its arguments: a client takes exit code 2 as an order to block the prompt.
void run(std::span<const std::string_view> arguments);

}  // namespace bellek::hooks
