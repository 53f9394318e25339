#include "clients/own_calls.hpp"

#include <algorithm>

#include "clients/hook_entries.hpp"
#include "clients/server.hpp"
#include "clients/shell.hpp"
#include "util/paths.hpp"
#include "util/text.hpp"

namespace bellek::clients {
namespace {

bool is_change(std::string_view subject, std::string_view action) {
  return util::is_listed(subject, "plan goal") &&
         util::is_listed(action, "set next skip add clear adopt done pause resume");
}

bool is_change(const ShellCommand& command, bool is_nested = false) {
  if (!is_nested && command.words.size() > 2 && util::is_listed(command.words[1].text, "-c -lc")) {
    return std::ranges::any_of(split_commands(command.words[2].text),
                               [](const ShellCommand& inner) { return is_change(inner, true); });
  }
  const auto program = std::ranges::find_if(
      command.words, [](const ShellWord& word) { return util::file_name_of(word.text) == k_program_name; });
  return std::adjacent_find(program, command.words.end(),
                            [](const ShellWord& first, const ShellWord& second) {
                              return is_change(first.text, second.text);
                            }) != command.words.end();
}

}  // namespace

bool changes_course(const Dialect& dialect, Record::Value call) {
  const std::string tool = call["tool_name"].text();
  if (tool == dialect.shell_tool) {
    return std::ranges::any_of(split_commands(call["tool_input"]["command"].text()),
                               [](const ShellCommand& command) { return is_change(command); });
  }
  return tool.starts_with("mcp_") && util::contains(tool, k_server_name) &&
         is_change(std::string_view(tool).substr(tool.rfind('_') + 1), call["tool_input"]["action"].text());
}

}  // namespace bellek::clients
