#include "cli/person.hpp"
#include "conversations/activity.hpp"
#include "session/briefing.hpp"
#include "steering/goal_and_plan.hpp"
#include "steering/rule_text.hpp"
#include "steering/session_ids.hpp"

namespace bellek::cli {
namespace {

using enum Option::Type;

constexpr size_t k_log_turns = 20;

Option session() {
  return {"--session", text, "The conversation's id; in an agent's shell, its own by default"};
}

std::string session_if_any(const Arguments& given) {
  return steering::session_named(given.text("--session")).value_or("");
}

Result<std::string> session_to_steer(const Arguments& given, std::string_view action) {
  std::string session = TRY(steering::session_named(given.text("--session")));
  if (action != "show") TRY(steering::check_not_subagent(session));
  return session;
}

// The second word of "plan set".
std::string action_of(std::string_view name) {
  return std::string(name.substr(name.find(' ') + 1));
}

Command plan(const char* name, const char* help, std::vector<Option> operands = {}) {
  const char* operand = operands.empty() ? "" : operands.front().name;
  operands.push_back(session());
  return {name, help, std::move(operands),
          in_project([name, operand](const Workspace& workspace, const Arguments& given) -> Result<Output> {
            return steering::run_plan(workspace,
                                      {TRY(session_to_steer(given, action_of(name))), action_of(name),
                                       given.list(operand), clients::inside_agent_shell()});
          })};
}

Command goal(const char* name, const char* help, std::vector<Option> options = {}) {
  const char* operand = options.empty() ? "" : options.front().name;
  options.push_back(session());
  return {name, help, std::move(options),
          in_project([name, operand](const Workspace& workspace, const Arguments& given) -> Result<Output> {
            if (action_of(name) == "set") TRY(require_person());
            return steering::run_goal(workspace, {TRY(session_to_steer(given, action_of(name))),
                                                  action_of(name), given.text(operand)});
          })};
}

std::vector<Command> course_commands() {
  const Option steps{"STEP", words, "One argument for each step; it may cite a rule as [#key]", {}, true};
  return {{"plan", "This conversation's steps"},
          plan("plan set", "Replace the plan", {steps}),
          plan("plan next", "Mark the current step done"),
          plan("plan skip", "Pass over the current step"),
          plan("plan add", "Append steps", {steps}),
          plan("plan show", "Print the stepper"),
          plan("plan clear", "Drop the plan"),
          plan("plan adopt", "Copy another conversation's plan",
               {{"FROM", text, "Its id; not needed if only one has an unfinished plan"}}),
          {"goal", "Keep this conversation's agent going"},
          goal("goal set", "Set it; only a person can, at a terminal or as a whole prompt",
               {{"TEXT", words, "What must be true in the end", {}, true}}),
          goal("goal done", "Say that it is met"),
          goal("goal clear", "Drop it, unmet"),
          goal("goal pause", "Stop sending the agent on", {{"--reason", text, "What it waits for"}}),
          goal("goal resume", "Send the agent on again"),
          goal("goal show", "Print it, and how much of its budget is used")};
}

std::vector<Command> briefing_commands() {
  return {{"session-start",
           "Print the short briefing",
           {session()},
           in_project([](const Workspace& workspace, const Arguments& given) {
             return session::session_start(workspace, session_if_any(given));
           })},
          {"dump",
           "Print the full one: memory, decisions, journal, tasks, activity and map",
           {{"--budget", number, "The most bytes of text to print; 12000 by default"}, session()},
           in_project([](const Workspace& workspace, const Arguments& given) {
             return session::dump(workspace, session_if_any(given),
                                  given.number("--budget", session::k_dump_budget));
           })},
          {"rule",
           "Print rules with those that they cite; with no key, list them",
           {{"KEY", words, "Such as db:migrations"},
            {"--for", text, "Also the rules whose paths match this file"}},
           in_project([](const Workspace& workspace, const Arguments& given) {
             return steering::show_rules(workspace, given.list("KEY"), given.folder, given.list("--for"));
           })}};
}

Command log() {
  return {
      "log",
      "Show what agents did, the latest first",
      {{"--limit", number, "How many turns; 20 by default"}, {"--session", text, "Only this conversation's"}},
      in_project([](const Workspace& workspace, const Arguments& given) {
        return conversations::activity_log(workspace, given.text("--session"),
                                           given.number("--limit", k_log_turns));
      })};
}

}  // namespace

CommandGroup steering_commands() {
  CommandGroup group{"Steering"};
  for (auto part : {briefing_commands(), course_commands(), conversation_commands(), {log()}})
    std::ranges::move(part, std::back_inserter(group.commands));
  return group;
}

}  // namespace bellek::cli
