#include "conversations/history.hpp"
#include "mcp/tool.hpp"

namespace bellek::mcp {

std::vector<Tool> conversation_tools() {
  using enum Parameter::Type;
  return {{"history",
           "Search past conversations, or show a turn by its id",
           true,
           {{"query", string, ""}, {"id", string, ""}},
           in_project([](const auto& workspace, const Call& call) {
             return call.has("id") ? conversations::show_history(workspace, call.text("id"))
                                   : conversations::search_history(workspace, call.text("query"),
                                                                   conversations::k_default_history_limit);
           })}};
}

}  // namespace bellek::mcp
