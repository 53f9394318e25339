#include "map/operations.hpp"
#include "mcp/tool.hpp"

namespace bellek::mcp {
namespace {

using enum Parameter::Type;

map::CodeRequest request_from(const Call& call) {
  map::CodeRequest request{.folder = call.folder(), .paths = call.list("paths"), .access = call.access()};
  request.budget = call.number("budget", request.budget);
  return request;
}

Result<Output> blast(const Call& call) {
  if (call.has("target") == call.has("diff")) return fail(Fault::misuse, "blast needs either target or diff");
  return call.has("diff") ? map::blast_diff(request_from(call), call.text("diff"))
                          : map::blast(request_from(call), call.text("target"));
}

}  // namespace

std::vector<Tool> map_tools() {
  const Parameter budget{"budget", integer, ""};
  const Parameter paths{"paths", array, ""};
  return {{"map",
           "Where to look in the code, for a task or overall",
           true,
           {{"task", string, ""}, paths, budget},
           [](const Call& call) { return map::code_map(request_from(call), call.text("task")); }},
          {"find",
           "Where a name is defined",
           true,
           {{"name", string, "", true}, budget},
           [](const Call& call) { return map::find_symbol(request_from(call), call.text("name")); }},
          {"slice",
           "A symbol's code, callers and callees",
           true,
           {{"symbol", string, "", true}, budget},
           [](const Call& call) { return map::slice_symbol(request_from(call), call.text("symbol")); }},
          {"blast",
           "What a change breaks: callers, routes, tests, notes",
           true,
           {{"target", string, "File or symbol"}, {"diff", string, "Or a revision: HEAD"}, budget},
           blast},
          {"graph",
           "Imports and calls between files",
           true,
           {paths, {"format", string, "", false, {"text", "dot", "mermaid"}}, budget},
           [](const Call& call) { return map::code_graph(request_from(call), call.text("format")); }}};
}

}  // namespace bellek::mcp
