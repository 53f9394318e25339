#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "learning/store_writer.hpp"
#include "workspace/output.hpp"
#include "workspace/workspace.hpp"

namespace bellek::cli {

struct Option {
  enum class Type : std::uint8_t { flag, text, number, words };

  const char* name;  // "--limit", or "QUERY" for a positional argument
  Type type;
  const char* help;
  std::vector<std::string> choices;  // if not empty, the only values allowed
  bool required = false;
};

// What was typed after a command.
class Arguments {
 public:
  fs::path folder = ".";
  bool json = false;
  Access access;
  std::map<std::string, std::vector<std::string>, std::less<>> values;

  bool has(std::string_view name) const { return values.contains(name); }
  std::vector<std::string> list(std::string_view name) const;
  // Several words are joined with spaces.
  std::string text(std::string_view name) const;
  size_t number(std::string_view name, size_t otherwise) const;
};

// Each option is defined here once; parsing and help both come from it.
struct Command {
  const char* name;  // "journal add" lies under "journal", which comes before it and has no `run`
  const char* help;
  std::vector<Option> options;
  std::function<Result<Output>(const Arguments&)> run;
  const char* footer = "";
};

struct CommandGroup {
  const char* title;  // an empty one is left out of the help
  std::vector<Command> commands;
};

CommandGroup setup_commands();
CommandGroup recall_commands();
CommandGroup learning_commands();
CommandGroup person_commands();
CommandGroup map_commands();
CommandGroup steering_commands();
CommandGroup internal_commands();
std::vector<CommandGroup> all_commands();
std::vector<Command> conversation_commands();

// Adapts an operation that needs a project to Command::run.
template <typename Operation>
auto in_project(const Operation& operation) {
  return [operation](const Arguments& arguments) -> Result<Output> {
    const auto workspace = TRY(learning::open_workspace(arguments.folder, arguments.access));
    return operation(workspace, arguments);
  };
}

}  // namespace bellek::cli
