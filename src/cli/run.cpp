#include "cli/run.hpp"

#include <algorithm>

#include "cli/parser.hpp"
#include "cli/review.hpp"
#include "cli/terminal.hpp"
#include "clients/extras.hpp"
#include "commands/table.hpp"
#include "hooks/hook.hpp"
#include "mcp/server.hpp"
#include "report/report.hpp"
#include "util/process.hpp"

namespace bellek::cli {
namespace {

using commands::Call;
using commands::Output;
using commands::Who;

bool is_hook_call(std::span<const std::string_view> arguments) {
  const size_t command = !arguments.empty() && arguments.front() == "-C" ? 2 : 0;
  const auto asks_for_help = [](std::string_view argument) {
    return argument == "--help" || argument == "-h";
  };
  return command < arguments.size() && arguments[command] == "hook" &&
         std::ranges::none_of(arguments, asks_for_help);
}

Result<Output> serve(const Call& call) {
  const bool stands_down = call.has("--plugin") && clients::is_set_up_beside_plugin();
  TRY(mcp::serve(call.folder, BELLEK_VERSION, !stands_down));
  return Output();
}

Operations all_operations() {
  const auto completions = [](const Call& call) {
    const std::string script = completion_script(call.text("SHELL"), all_operations());
    return Output{script, {{"script", script}}};
  };
  return commands::all_operations(
      {.review = commands::in_project(review_at_terminal),
       .report = commands::in_project(report::write),
       .serve = serve,
       .completions = completions,
       .manual = [](const Call&) { return Output{manual_page(all_operations())}; }});
}

// It guards against accidents, and is no security boundary.
Result<> require_person() {
  if (util::is_terminal(util::Stream::input) && !clients::inside_agent_shell()) return {};
  return fail(Fault::invalid,
              "only a person can run this command: at a terminal, or by typing it as the whole of a prompt. "
              "An agent should ask them to");
}

Result<Output> carry_out(const Operation& command, Call call) {
  if (command.who != Who::program) call.access = Access::of_shell();
  if (!command.checks_own_reach) TRY(call.access.check(call.folder));
  if (command.who == Who::person) TRY(require_person());
  const Ticker ticker(command.slow_work);
  return command.run(call);
}

Result<int> run_command(std::span<const std::string_view> arguments) {
  const Operations operations = all_operations();
  const auto parsed = TRY(parse(operations, arguments));
  if (const auto* text = std::get_if<std::string>(&parsed))
    return print_plain(util::Stream::output, *text).map([] { return 0; });
  const auto& [command, call] = std::get<Invocation>(parsed);
  const Output out = TRY(carry_out(*command, call));
  TRY(call.wants_data ? print_plain(util::Stream::output, commands::compact(out.data) + '\n')
                      : print(util::Stream::output, out.text));
  std::ignore = print(util::Stream::errors, out.aside);
  return out.has_findings ? 1 : 0;
}

int report_error(const Error& error) {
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
    return code ? *code : report_error(code.error());
  } catch (const std::exception& error) {
    return report_error({Fault::system, error.what()});
  }
}

}  // namespace bellek::cli
