#include "cli/run.hpp"

#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "cli/parser.hpp"
#include "hooks/hook.hpp"
#include "util/text.hpp"

namespace bellek::cli {
namespace {

bool is_hook_call(std::span<const std::string_view> arguments) {
  const size_t command = !arguments.empty() && arguments.front() == "-C" ? 2 : 0;
  const auto asks_for_help = [](std::string_view argument) {
    return argument == "--help" || argument == "-h";
  };
  return command < arguments.size() && arguments[command] == "hook" &&
         std::ranges::none_of(arguments, asks_for_help);
}

// Pages and their names may hold anything, so nothing reaches a terminal unfiltered.
Result<> print(int stream, std::string_view text) {
  return util::write_all(stream, "the output", util::printable(text));
}

Result<int> run_command(std::span<const std::string_view> arguments) {
  const std::vector groups{setup_commands(), recall_commands(),   learning_commands(), person_commands(),
                           map_commands(),   steering_commands(), internal_commands()};
  const auto parsed = TRY(parse(groups, arguments));
  if (const auto* text = std::get_if<std::string>(&parsed))
    return print(STDOUT_FILENO, *text).map([] { return 0; });
  const auto& [command, given] = std::get<Invocation>(parsed);
  const app::Output out = TRY(command->run(given));
  TRY(print(STDOUT_FILENO, given.json
                               ? out.data.dump(-1, ' ', false, app::Json::error_handler_t::replace) + '\n'
                               : out.text));
  std::ignore = print(STDERR_FILENO, out.aside);
  return out.has_findings ? 1 : 0;
}

int report(const Error& error) {
  std::ignore = print(STDERR_FILENO, "bellek: " + error.message + '\n');
  return error.fault == Fault::misuse ? 2 : 1;
}

}  // namespace

int run(std::span<const std::string_view> arguments) {
  std::signal(SIGXFSZ, SIG_IGN);  // a write past a size limit then fails like any other
  if (is_hook_call(arguments)) {
    std::signal(SIGPIPE, SIG_IGN);
    hooks::run(arguments);
    return 0;
  }
  try {
    const auto code = run_command(arguments);
    return code ? *code : report(code.error());
  } catch (const std::exception& error) {
    return report({Fault::system, error.what()});
  }
}

}  // namespace bellek::cli
