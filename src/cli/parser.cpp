#include "cli/parser.hpp"

#include <CLI/CLI.hpp>
#include <sstream>

#include "util/diff.hpp"
#include "util/text.hpp"

namespace bellek::cli {
namespace {

constexpr size_t k_largest_number = 1'000'000'000;
constexpr size_t k_word_bytes = 60;

void add_option(CLI::App& parser, const Parameter& option) {
  if (option.type == Parameter::Type::flag) {
    parser.add_flag(option.name, option.help);
    return;
  }
  CLI::Option* added =
      parser.add_option(option.name, CLI::callback_t(), option.help)->required(option.is_required);
  if (option.is_option()) added->type_name(option.type == Parameter::Type::number ? "N" : "TEXT");
  if (option.type == Parameter::Type::words)
    added->expected(option.is_required ? 1 : 0, -1)->allow_extra_args();
  if (option.is_option() || option.type == Parameter::Type::words) added->take_all();
  if (option.type == Parameter::Type::number)
    added->check(CLI::Range(size_t{1}, k_largest_number).description(""));
  if (!option.choices.empty()) added->check(CLI::IsMember(option.choices));
}

CLI::App* add_command(CLI::App& root, const Operation& command, const Operations& operations) {
  const std::string name(command.name);
  const size_t space = name.find(' ');
  CLI::App* added = space == std::string::npos ? root.add_subcommand(name, command.help)->group(command.group)
                                               : root.get_subcommand(name.substr(0, space))
                                                     ->add_subcommand(name.substr(space + 1), command.help)
                                                     ->group("Commands");
  return added->footer(closing_help(command, operations))->require_subcommand(command.run ? 0 : 1, 1);
}

const CLI::App* innermost(const CLI::App& parser) {
  return parser.get_subcommands().empty() ? &parser : innermost(*parser.get_subcommands().front());
}

void add_common_options(CLI::App& parser, std::string& folder, bool& json) {
  const auto common = common_options();
  parser.add_option(common[0].name, folder, common[0].help)
      ->type_name("DIR")
      ->check(CLI::ExistingDirectory.description(""));
  parser.add_flag(common[1].name, json, common[1].help);
}

commands::Call call_of(const CLI::App& parser, const Operation& command, const std::string& folder,
                       bool json) {
  commands::Call call{.folder = folder, .wants_data = json};
  for (const auto& option : options_of(command)) {
    const CLI::Option* given = parser.get_option(option.name);
    if (given->count() > 0) call.values[option.name] = given->results();
  }
  return call;
}

// The commands or options that could stand where `typed` does.
std::vector<std::string> alternatives(const CLI::App& parser, std::string_view typed) {
  std::vector<std::string> names;
  if (typed.starts_with('-')) {
    for (const CLI::Option* option : parser.get_options()) {
      if (option->nonpositional()) names.push_back(option->get_name());
    }
    return names;
  }
  for (const CLI::App* command : parser.get_subcommands({})) {
    if (!command->get_group().empty()) names.push_back(command->get_name());
  }
  return names;
}

std::string complaint(const CLI::App& parser, const CLI::ParseError& error) {
  const std::string typed = parser.remaining().empty() ? "" : parser.remaining().front();
  const auto names = alternatives(parser, typed);
  if (typed.empty() && dynamic_cast<const CLI::RequiredError*>(&error) != nullptr && !names.empty())
    return fmt::format("{} needs one of {}", parser.get_name(), fmt::join(names, ", "));
  if (typed.empty() || names.empty()) return error.what();
  const std::string word = util::shorten(typed.substr(0, typed.find('=')), k_word_bytes);
  if (const auto hint = parser.get_parent() == nullptr ? hint_for(word) : ""; !hint.empty())
    return fmt::format("'{}' is not a command: {}", word, hint);
  const std::vector<std::string_view> known(names.begin(), names.end());
  const auto nearest = util::nearest(word, known);
  const bool is_near = util::edit_distance(util::ascii_lower(word), nearest) <= 1 + word.size() / 4 ||
                       nearest.starts_with(word);
  return fmt::format("'{}' is not {}{}", word, word.starts_with('-') ? "an option" : "a command",
                     is_near ? fmt::format(" (did you mean '{}'?)", nearest) : "");
}

// `help plan set` is `plan set --help`. CLI11 takes the words last first.
std::vector<std::string> reversed_words(std::span<const std::string_view> arguments) {
  std::vector<std::string> words(arguments.rbegin(), arguments.rend());
  if (!words.empty() && words.back() == "help") {
    words.pop_back();
    words.insert(words.begin(), "--help");
  }
  return words;
}

}  // namespace

Result<std::variant<Invocation, std::string>> parse(const Operations& operations,
                                                    std::span<const std::string_view> arguments) {
  CLI::App root(k_summary, "bellek");
  root.set_version_flag("--version", "bellek " BELLEK_VERSION);
  root.require_subcommand(0, 1)->footer(std::string(first_steps()));
  std::string folder = ".";
  bool json = false;
  add_common_options(root, folder, json);
  std::map<const CLI::App*, const Operation*> commands;
  for (const Operation& command : operations) {
    CLI::App* parser = add_command(root, command, operations);
    for (const auto& option : options_of(command)) add_option(*parser, option);
    add_common_options(*parser, folder, json);
    commands[parser] = &command;
  }

  try {
    root.parse(reversed_words(arguments));
  } catch (const CLI::Success& request) {
    if (root.get_subcommands().empty() && !root.remaining().empty())
      return fail(Fault::misuse, "{}; see `bellek --help`", complaint(root, request));
    std::ostringstream text;
    root.exit(request, text);
    return text.str();
  } catch (const CLI::ParseError& error) {
    const auto chosen = commands.find(innermost(root));
    return fail(Fault::misuse, "{}; see `bellek {}--help`", complaint(*innermost(root), error),
                chosen == commands.end() ? "" : fmt::format("{} ", chosen->second->name));
  }
  if (root.get_subcommands().empty()) return root.help();
  const CLI::App* chosen = innermost(root);
  return Invocation{commands.at(chosen), call_of(*chosen, *commands.at(chosen), folder, json)};
}

}  // namespace bellek::cli
