#include "app/conversation/briefing.hpp"
#include "app/conversation/goals.hpp"
#include "app/conversation/plans.hpp"
#include "app/conversation/rule_command.hpp"
#include "app/conversation/session_ids.hpp"
#include "mcp/tool.hpp"

namespace bellek::mcp {
namespace {

using enum Parameter::Type;
using app::Output;
using app::Workspace;

// A server outlives the conversation that started it, so its environment cannot say whose call this is.
Result<std::string> session_of(const Call& call) {
  if (call.text("session").empty()) return fail(Fault::misuse, "session must be the id from your briefing");
  return app::session_named(call.text("session"));
}

Result<Output> plan(const Workspace& workspace, const Call& call) {
  return app::run_plan(workspace, {TRY(session_of(call)), call.text("action"), call.list("steps"), true});
}

Result<Output> goal(const Workspace& workspace, const Call& call) {
  return app::run_goal(workspace, {TRY(session_of(call)), call.text("action"), call.text("reason")});
}

}  // namespace

std::vector<Tool> steering_tools() {
  const Parameter session{"session", string, "Id from your briefing", true};
  return {
      {"rule",
       "Rules by key, or for files",
       true,
       {{"keys", array, ""}, {"paths", array, ""}},
       in_project([](const Workspace& workspace, const Call& call) {
         return app::show_rules(workspace, call.list("keys"), call.folder(), call.list("paths"));
       })},
      {"plan",
       "Your steps, kept through compaction",
       false,
       {{"action", string, "", true, {"set", "next", "skip", "add", "show", "clear", "adopt"}},
        {"steps", array, "For adopt, an id"},
        session},
       in_project(plan)},
      {"goal",
       "The goal that the person set",
       false,
       {{"action", string, "", true, {"done", "pause", "resume", "show"}}, {"reason", string, ""}, session},
       in_project(goal)},
      {"dump",
       "Full briefing, with what agents did",
       true,
       {{"budget", integer, ""}},
       in_project([](const Workspace& workspace, const Call& call) {
         return app::dump(workspace, "", call.number("budget", app::k_dump_budget));
       })}};
}

}  // namespace bellek::mcp
