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

bool is_own_tool(Record::Value call) {
  const std::string tool = call["tool_name"].text();
  return tool.starts_with("mcp_") && util::contains(tool, k_server_name);
}

std::vector<OwnCall> own_calls(const Dialect& dialect, Record::Value call) {
  const std::string tool = call["tool_name"].text();
  if (is_own_tool(call))
    return {OwnCall{{tool.substr(tool.rfind('_') + 1), call["tool_input"]["action"].text()}}};
  std::vector<OwnCall> calls;
  if (tool != dialect.shell_tool) return calls;
  for (const ShellStep& step : follow_script(call["tool_input"]["command"].text(), {})) {
    // bellek may come after a program that starts it, such as `timeout 5`.
    const auto is_own = [](const ShellWord& word) { return util::file_name_of(word.text) == k_program_name; };
    const auto own = std::ranges::find_if(step.arguments, is_own);
    const bool is_first = step.program == k_program_name;
    if (step.program == "echo" || (!is_first && own == step.arguments.end())) continue;
    calls.emplace_back();
    for (const ShellWord& word : std::span(is_first ? step.arguments.begin() : own + 1, step.arguments.end()))
      calls.back().arguments.push_back(word.text);
  }
  return calls;
}

}  // namespace bellek::clients
