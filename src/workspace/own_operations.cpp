#include "workspace/own_operations.hpp"

#include <algorithm>

#include "util/text.hpp"

namespace bellek {
namespace {

bool is_change(const clients::OwnCall& call) {
  std::vector<std::string_view> operands;
  bool is_value = false;
  for (const std::string& word : call.arguments) {
    if (!is_value && !word.starts_with('-')) operands.emplace_back(word);
    is_value = !is_value && util::is_listed(word, "-C --session --reason");
  }
  return operands.size() >= 2 && util::is_listed(operands[0], "plan goal") &&
         util::is_listed(operands[1], "set next skip add clear adopt done pause resume");
}

}  // namespace

clients::OwnOperations own_operations() {
  clients::OwnOperations own;
  // An agent may run what only reads, and what steers its own conversation.
  for (const std::string_view words :
       util::split("retrieve,map,find,slice,blast,graph,status,last,doctor,candidates,audit,why,check,agents,"
                   "learnings status,learnings peek,session-start,dump,rule,plan,goal done,goal pause,"
                   "goal resume,goal show,cap,history,log",
                   ',')) {
    own.allowed_commands.push_back({std::string(words), words != "doctor"});  // `doctor --fix` writes
  }
  // Release 0.1.0 had the client ask before this command, which refuses an agent by itself.
  own.formerly_asked_commands = {{"history forget"}};
  own.optional_tools = {"candidates", "why",   "check", "map",  "find",   "slice",
                        "blast",      "graph", "rule",  "dump", "history"};
  own.tools_hooked_before = {"plan", "goal"};
  own.tools_hooked_after = {"plan"};
  return own;
}

bool changes_course(const clients::Event& event) {
  return std::ranges::any_of(event.own_calls, is_change);
}

}  // namespace bellek
