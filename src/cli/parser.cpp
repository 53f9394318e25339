#include "cli/parser.hpp"

#include <CLI/CLI.hpp>
#include <sstream>

namespace bellek::cli {
namespace {

constexpr size_t k_largest_number = 1'000'000'000;

void add_option(CLI::App& parser, const Option& option) {
  if (option.type == Option::Type::flag) {
    parser.add_flag(option.name, option.help);
    return;
  }
  CLI::Option* added =
      parser.add_option(option.name, CLI::callback_t(), option.help)->required(option.required);
  added->type_name(option.type == Option::Type::number ? "N" : "TEXT");
  if (option.type == Option::Type::words) added->expected(option.required ? 1 : 0, -1)->allow_extra_args();
  if (option.name[0] == '-' || option.type == Option::Type::words) added->take_all();
  if (option.type == Option::Type::number)
    added->check(CLI::Range(size_t{1}, k_largest_number).description(""));
  if (!option.choices.empty()) added->check(CLI::IsMember(option.choices));
}

CLI::App* add_command(CLI::App& root, const Command& command, const char* group) {
  const std::string name = command.name;
  const size_t space = name.find(' ');
  CLI::App* added = space == std::string::npos ? root.add_subcommand(name, command.help)->group(group)
                                               : root.get_subcommand(name.substr(0, space))
                                                     ->add_subcommand(name.substr(space + 1), command.help)
                                                     ->group("Commands");
  return added->footer(command.footer)->require_subcommand(command.run ? 0 : 1, 1);
}

const CLI::App* innermost(const CLI::App& parser) {
  return parser.get_subcommands().empty() ? &parser : innermost(*parser.get_subcommands().front());
}

void add_common_options(CLI::App& parser, std::string& folder, bool& json) {
  parser.add_option("-C", folder, "Run as if started in DIR")
      ->type_name("DIR")
      ->check(CLI::ExistingDirectory.description(""));
  parser.add_flag("--json", json, "Print data as JSON");
}

Arguments arguments_of(const CLI::App& parser, const Command& command, const std::string& folder, bool json) {
  Arguments arguments{.folder = folder, .json = json};
  for (const auto& option : command.options) {
    const CLI::Option* given = parser.get_option(option.name);
    if (given->count() > 0) arguments.values[option.name] = given->results();
  }
  return arguments;
}

}  // namespace

Result<std::variant<Invocation, std::string>> parse(const std::vector<CommandGroup>& groups,
                                                    std::span<const std::string_view> arguments) {
  CLI::App root("A project's memory for coding agents.", "bellek");
  root.set_version_flag("--version", "bellek " BELLEK_VERSION);
  root.require_subcommand(0, 1);
  std::string folder = ".";
  bool json = false;
  add_common_options(root, folder, json);
  std::map<const CLI::App*, const Command*> commands;
  for (const auto& group : groups) {
    for (const auto& command : group.commands) {
      CLI::App* parser = add_command(root, command, group.title);
      for (const auto& option : command.options) add_option(*parser, option);
      add_common_options(*parser, folder, json);
      commands[parser] = &command;
    }
  }
  try {
    root.parse(std::vector<std::string>(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    root.exit(request, text);
    return text.str();
  } catch (const CLI::ParseError& error) {
    if (root.get_subcommands().empty() && !root.remaining().empty())
      return fail(Fault::misuse, "'{}' is not a command; see `bellek --help`", root.remaining().front());
    const auto chosen = commands.find(innermost(root));
    return fail(Fault::misuse, "{}; see `bellek {}--help`", error.what(),
                chosen == commands.end() ? "" : chosen->second->name + std::string(" "));
  }
  if (root.get_subcommands().empty()) return root.help();
  const CLI::App* chosen = innermost(root);
  return Invocation{commands.at(chosen), arguments_of(*chosen, *commands.at(chosen), folder, json)};
}

}  // namespace bellek::cli
