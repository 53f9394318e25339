#include "clients/own_calls.hpp"

#include <algorithm>
#include <span>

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
  // It may come after a program that starts it, such as `timeout 5`.
  const auto is_own = [](const ShellWord& word) { return util::file_name_of(word.text) == k_program_name; };
  const auto own = std::ranges::find_if(step.arguments, is_own);
  if (step.program == "echo" || (step.program != k_program_name && own == step.arguments.end())) return false;
  std::vector<std::string_view> operands;
  bool is_value = false;
  for (const ShellWord& word :
       std::span(step.program == k_program_name ? step.arguments.begin() : own + 1, step.arguments.end())) {
    if (!is_value && !word.text.starts_with('-')) operands.emplace_back(word.text);
    is_value = !is_value && util::is_listed(word.text, "-C --session --reason");
  }
  return operands.size() >= 2 && is_change(operands[0], operands[1]);
}

}  // namespace

bool is_own_tool(Record::Value call) {
  const std::string tool = call["tool_name"].text();
  return tool.starts_with("mcp_") && util::contains(tool, k_server_name);
}

bool changes_course(const Dialect& dialect, Record::Value call) {
  const std::string tool = call["tool_name"].text();
  if (tool == dialect.shell_tool) {
    return std::ranges::any_of(follow_script(call["tool_input"]["command"].text(), {}),
                               [](const ShellStep& step) { return is_change(step); });
  }
  return is_own_tool(call) &&
         is_change(std::string_view(tool).substr(tool.rfind('_') + 1), call["tool_input"]["action"].text());
}

}  // namespace bellek::clients
