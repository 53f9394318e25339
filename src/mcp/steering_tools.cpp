#include "mcp/tool.hpp"
#include "session/briefing.hpp"
#include "steering/goal_and_plan.hpp"
#include "steering/rule_text.hpp"
#include "steering/session_ids.hpp"

namespace bellek::mcp {
namespace {

using enum Parameter::Type;

// A server outlives the conversation that started it, so its environment cannot say whose call this is.
Result<std::string> session_of(const Call& call) {
  if (call.text("session").empty()) return fail(Fault::misuse, "session must be the id from your briefing");
  return steering::session_named(call.text("session"));
}

Result<Output> plan(const Workspace& workspace, const Call& call) {
  return steering::run_plan(workspace,
                            {TRY(session_of(call)), call.text("action"), call.list("steps"), true});
}

Result<Output> goal(const Workspace& workspace, const Call& call) {
  return steering::run_goal(workspace, {TRY(session_of(call)), call.text("action"), call.text("reason")});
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
         return steering::show_rules(workspace, call.list("keys"), call.folder(), call.list("paths"));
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
         return session::dump(workspace, "", call.number("budget", session::k_dump_budget));
       })}};
}

}  // namespace bellek::mcp
