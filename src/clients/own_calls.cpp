#include "clients/own_calls.hpp"

#include <algorithm>

#include "clients/hook_entries.hpp"
#include "clients/server.hpp"
#include "clients/shell.hpp"
#include "clients/shell_steps.hpp"
#include "util/paths.hpp"
#include "util/text.hpp"

namespace bellek::clients {
namespace {

bool is_change(std::string_view subject, std::string_view action) {
  return util::is_listed(subject, "plan goal") &&
         util::is_listed(action, "set next skip add clear adopt done pause resume");
}

bool is_change(const ShellStep& step) {
  const auto are_change = [](const ShellWord& first, const ShellWord& second) {
    return is_change(first.text, second.text);
  };
  // It may come after a program that starts it, such as `timeout 5`.
  const auto is_own = [](const ShellWord& word) { return util::file_name_of(word.text) == k_program_name; };
  const auto start =
      step.program == k_program_name ? step.arguments.begin() : std::ranges::find_if(step.arguments, is_own);
  return step.program != "echo" &&
         std::adjacent_find(start, step.arguments.end(), are_change) != step.arguments.end();
}

}  // namespace

bool changes_course(const Dialect& dialect, Record::Value call) {
  const std::string tool = call["tool_name"].text();
  if (tool == dialect.shell_tool) {
    return std::ranges::any_of(follow_script(call["tool_input"]["command"].text(), {}),
                               [](const ShellStep& step) { return is_change(step); });
  }
  return tool.starts_with("mcp_") && util::contains(tool, k_server_name) &&
         is_change(std::string_view(tool).substr(tool.rfind('_') + 1), call["tool_input"]["action"].text());
}

}  // namespace bellek::clients
