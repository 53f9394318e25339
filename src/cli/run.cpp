#include "cli/run.hpp"

#include <algorithm>

#include "cli/parser.hpp"
#include "cli/terminal.hpp"
#include "hooks/hook.hpp"
#include "util/process.hpp"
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

// For the commands that may take seconds the first time, and draw no progress of their own.
std::string work_of(std::string_view command) {
  if (util::is_listed(command, "map find slice blast graph dump report")) return "Reading the code";
  if (util::is_listed(command, "history tick cap")) return "Reading conversations";
  return command == "check" ? "Checking" : "";
}

// The server decides for each call, and a background job makes caches that all callers share. Both inherit
// the variables of an agent's shell from the client.
bool serves_any_caller(std::string_view command) {
  return util::is_listed(command, "mcp background completions man");
}

Result<Output> carry_out(Invocation invocation) {
  if (!serves_any_caller(invocation.command->name)) invocation.arguments.access = Access::of_shell();
  // A status line stays with its conversation, and shows nothing for a folder that is out of reach.
  if (!invocation.arguments.has("--line"))
    TRY(invocation.arguments.access.check(invocation.arguments.folder));
  const Ticker ticker(work_of(invocation.command->name));
  return invocation.command->run(invocation.arguments);
}

Result<int> run_command(std::span<const std::string_view> arguments) {
  const auto groups = all_commands();
  const auto parsed = TRY(parse(groups, arguments));
  if (const auto* text = std::get_if<std::string>(&parsed))
    return print_plain(util::Stream::output, *text).map([] { return 0; });
  const auto& invocation = std::get<Invocation>(parsed);
  const Output out = TRY(carry_out(invocation));
  TRY(invocation.arguments.json ? print_plain(util::Stream::output, compact(out.data) + '\n')
                                : print(util::Stream::output, out.text));
  std::ignore = print(util::Stream::errors, out.aside);
  return out.has_findings ? 1 : 0;
}

int report(const Error& error) {
  std::ignore = print(util::Stream::errors, "bellek: " + error.message + '\n');
  return error.fault == Fault::misuse ? 2 : 1;
}

}  // namespace

int run(std::span<const std::string_view> arguments) {
  util::survive_failed_writes();
  if (is_hook_call(arguments)) {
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
