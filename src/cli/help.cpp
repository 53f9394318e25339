#include "cli/help.hpp"

#include <array>

#include "util/text.hpp"

namespace bellek::cli {
namespace {

constexpr std::string_view k_first_steps = R"(Examples:
  bellek init                        Set up this project and your clients
  bellek retrieve "token refresh"    Search the notes
  bellek map --for "fix refunds"     Find the code for a task
  bellek review                      Decide on what agents have learned

`bellek COMMAND --help` says more about each.)";

}  // namespace

std::string_view first_steps() {
  return k_first_steps;
}

std::string closing_help(const Operation& command, const Operations& operations) {
  std::string examples;
  for (const Operation& other : operations) {
    if (other.name != command.name && other.name.substr(0, other.name.find(' ')) != command.name) continue;
    for (const auto example : other.examples)
      examples += fmt::format("\n  bellek {}{}{}", other.name, example.empty() ? "" : " ", example);
  }
  const std::string_view footer = command.footer;
  if (examples.empty()) return std::string(footer);
  return fmt::format("{}{}Examples:{}", footer, footer.empty() ? "" : "\n\n", examples);
}

std::vector<Parameter> options_of(const Operation& command) {
  std::vector<Parameter> options = command.parameters;
  std::erase_if(options, [](const Parameter& parameter) { return parameter.help == nullptr; });
  return options;
}

std::string_view hint_for(std::string_view word) {
  if (util::is_listed(word, "drain bootstrap curate consult"))
    return "it is a skill, so ask your agent for it";
  if (util::is_listed(word, "search query recall")) return "use `bellek retrieve QUERY`";
  if (util::is_listed(word, "uninstall remove"))
    return "`bellek setup-hooks --remove` disconnects the clients";
  return word == "version" ? "use `bellek --version`" : "";
}

std::vector<Parameter> common_options() {
  return {commands::text("-C", "Run as if started in this folder"),
          commands::flag("--json", "Print data as JSON")};
}

}  // namespace bellek::cli
