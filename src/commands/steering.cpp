#include "commands/shared_output.hpp"
#include "commands/table.hpp"
#include "session/briefing.hpp"
#include "steering/goal_and_plan.hpp"
#include "steering/rule_text.hpp"
#include "util/clock.hpp"

namespace bellek::commands {
namespace {

using steering::AutoNote;
using steering::PlanAction;
using GoalAction = steering::GoalCommand::Action;

constexpr size_t k_dump_budget = 12'000;

Parameter session_option() {
  return text("--session", "The conversation's id; in an agent's shell, its own by default");
}

// A server outlives the conversation that started it, so its environment cannot say whose call this is.
Result<std::string> session_of(const Call& call) {
  if (call.via == Call::Via::prompt) return call.text("--session");
  if (call.via == Call::Via::tool && call.text("--session").empty())
    return fail(Fault::misuse, "session must be the id from your briefing");
  return steering::session_named(call.text("--session"));
}

// The hook keeps a subagent from calling a tool, but cannot read every shell line.
Result<std::string> session_to_steer(const Call& call) {
  std::string session = TRY(session_of(call));
  if (call.via == Call::Via::command_line) TRY(steering::check_not_subagent(session));
  return session;
}

Result<Output> short_briefing(const Workspace& workspace, const Call& call) {
  const std::string briefing = session::briefing_on_request(workspace, session_of(call).value_or(""));
  return Output{briefing + '\n', {{"briefing", briefing}}};
}

Result<Output> full_briefing(const Workspace& workspace, const Call& call) {
  const auto full = session::full_briefing(workspace, session_of(call).value_or(""),
                                           call.number("--budget", k_dump_budget));
  return Output{full.text,
                {{"memory", full.invariants},
                 {"decisions", full.decisions},
                 {"journal", full.journal},
                 {"tasks", full.tasks},
                 {"backlog", full.backlog},
                 {"activity", data_of(full.turns)},
                 {"map", full.map}}};
}

Json rule_data(const AutoNote& rule) {
  return {{"key", rule.key},   {"importance", rule.importance},
          {"when", rule.when}, {"path", rule.path},
          {"line", rule.line}, {"text", rule.text}};
}

Result<Output> rules(const Workspace& workspace, const Call& call) {
  const store::Project& project = workspace.project();
  const steering::Rulebook book(project);
  const auto files = call.list("--for");
  const auto found = TRY(steering::look_up_rules(workspace, book, call.list("KEY"), call.folder, files));
  const bool lists_all = call.list("KEY").empty() && files.empty();

  Output out{.data = Json::array()};
  for (const AutoNote& rule : book.all()) {
    if (!rule.problem.empty()) out.warn(fmt::format("{}:{}: {}", rule.path, rule.line, rule.problem));
    if (!lists_all || book.find(rule.key) != &rule) continue;
    out.data.push_back(rule_data(rule));
    out.line("[#{}] · {} · {}", rule.key, rule.importance, rule.when);
  }
  for (const std::string& cause : found.unknown) out.add_finding(cause);
  for (const AutoNote* rule : found.rules) {
    out.data.push_back(rule_data(*rule));
    out.line("{}{}", out.text.empty() ? "" : "\n", steering::render_note(project, *rule));
  }
  for (const auto& [path, summary] : found.pages)
    out.line("See also {}{}{}", path, summary.empty() ? "" : " — ", summary);
  if (out.text.empty() && !out.has_findings)
    out.warn(files.empty() ? "there are no rules in " + project.store_name + "/rules/" : "no rule applies");
  return out;
}

Output render_plan(const steering::Plan& plan) {
  return {(plan.steps().empty() ? "This conversation has no plan." : plan.stepper()) + '\n', data_of(plan)};
}

Result<Output> show_plan(const Workspace& workspace, const Call& call) {
  return render_plan(TRY(steering::plan_of(workspace, TRY(session_of(call)))));
}

Run change_plan(PlanAction action) {
  return [action](const Call& call) -> Result<Output> {
    const Workspace workspace = TRY(open_workspace(call));
    const bool by_agent = call.via == Call::Via::tool || clients::inside_agent_shell();
    const auto [plan, rules] = TRY(steering::change_plan(
        workspace, {TRY(session_to_steer(call)), action,
                    call.list(action == PlanAction::adopt ? "FROM" : "STEP"), by_agent}));
    Output out = render_plan(plan);
    if (!rules.empty()) out.line("\n{}", rules);
    out.data["rules"] = rules;
    return out;
  };
}

Output render_goal(const std::optional<state::Goal>& goal) {
  if (!goal) return {"This conversation has no goal.\n", data_of(goal)};
  Output out{fmt::format("Goal ({}): {}\n", steering::describe(*goal), goal->text), data_of(goal)};
  if (goal->status == state::Goal::Status::paused) out.line("The person's `continue` or `devam` resumes it.");
  return out;
}

Result<Output> show_goal(const Workspace& workspace, const Call& call) {
  return render_goal(TRY(steering::goal_of(workspace, TRY(session_of(call)))));
}

Result<Output> set_goal(const Workspace& workspace, const Call& call) {
  const std::string session = TRY(session_to_steer(call));
  const steering::GoalSet event{TRY(steering::new_goal(call.text("TEXT"), workspace.config(), util::now()))};
  const auto [goal, is_known] = TRY(steering::change_goal(workspace, session, event));
  Output out = render_goal(goal);
  if (!is_known && call.via != Call::Via::prompt)
    out.warn("no hook has heard of that conversation yet; `bellek status` lists the ids");
  return out;
}

Run change_goal(GoalAction action) {
  return [action](const Call& call) -> Result<Output> {
    const Workspace workspace = TRY(open_workspace(call));
    const steering::GoalCommand event{action, call.text("--reason")};
    return render_goal(TRY(steering::change_goal(workspace, TRY(session_to_steer(call)), event)).goal);
  };
}

Operations briefing_operations() {
  return {{.name = "session-start",
           .help = "Print the short briefing",
           .parameters = {session_option()},
           .run = in_project(short_briefing),
           .who = Who::anyone_unasked},
          {.name = "rule",
           .help = "Print rules with those that they cite; with no key, list them",
           .parameters = {words("KEY", "Such as db:migrations").list_in_tool("keys"),
                          text("--for", "Also the rules whose paths match this file").list_in_tool("paths")},
           .run = in_project(rules),
           .who = Who::anyone_unasked,
           .tool = optional_tool("rule", "Rules by key, or for files"),
           .examples = {"db:migrations", "--for db/migrations/0042.sql"}},
          {.name = "dump",
           .help = "Print the full briefing: memory, decisions, journal, tasks, activity and map",
           .parameters =
               {number("--budget", "The most bytes of text to print; 12000 by default").in_tool("budget"),
                session_option()},
           .run = in_project(full_briefing),
           .who = Who::anyone_unasked,
           .tool = optional_tool("dump", "Full briefing, with what agents did"),
           .examples = {"--budget 6000"},
           .slow_work = "Reading the code"}};
}

// Completes the commands that lie under the first operation.
Operations for_one_conversation(Operations operations, Typed typed) {
  for (Operation& operation : std::span(operations).subspan(1)) {
    operation.parameters.push_back(
        session_option().in_tool("session", "Id from your briefing").required_in_tool());
    operation.steers = operation.last_word() != "show";
    operation.typed = typed;
  }
  return operations;
}

Operations plan_operations() {
  const Parameter steps = words("STEP", "One argument for each step; it may cite a rule as [#key]")
                              .required()
                              .list_in_tool("steps");
  const ToolInfo tool{"plan"};
  return {
      {.name = "plan",
       .help = "This conversation's steps",
       .who = Who::anyone_unasked,
       .tool = {.name = "plan",
                .description = "Your steps, kept through compaction",
                .writes = true,
                .is_hooked_after = true}},
      {.name = "plan set",
       .help = "Replace the plan",
       .parameters = {steps},
       .run = change_plan(PlanAction::set),
       .tool = tool,
       .examples = {R"("map callers" "add the new API" "migrate callers")"}},
      {.name = "plan next",
       .help = "Mark the current step done",
       .run = change_plan(PlanAction::next),
       .tool = tool},
      {.name = "plan skip",
       .help = "Pass over the current step",
       .run = change_plan(PlanAction::skip),
       .tool = tool},
      {.name = "plan add",
       .help = "Append steps",
       .parameters = {steps},
       .run = change_plan(PlanAction::add),
       .tool = tool},
      {.name = "plan show", .help = "Print the stepper", .run = in_project(show_plan), .tool = tool},
      {.name = "plan clear", .help = "Drop the plan", .run = change_plan(PlanAction::clear), .tool = tool},
      {.name = "plan adopt",
       .help = "Copy another conversation's plan",
       .parameters = {text("FROM", "Its id; not needed if only one has an unfinished plan")
                          .list_in_tool("steps", "For adopt, an id")},
       .run = change_plan(PlanAction::adopt),
       .tool = tool}};
}

Operations goal_operations() {
  const ToolInfo tool{"goal"};
  return {{.name = "goal",
           .help = "Keep this conversation's agent going",
           .tool = {.name = "goal", .description = "The goal that the person set", .writes = true}},
          {.name = "goal set",
           .help = "Set it; only a person can, at a terminal or as a whole prompt",
           .parameters = {words("TEXT", "What must be true in the end").required()},
           .run = in_project(set_goal),
           .who = Who::person,
           .examples = {R"("all tests pass" --session ID)"}},
          {.name = "goal done",
           .help = "Say that it is met",
           .run = change_goal(GoalAction::done),
           .who = Who::anyone_unasked,
           .tool = tool},
          {.name = "goal clear", .help = "Drop it, unmet", .run = change_goal(GoalAction::clear)},
          {.name = "goal pause",
           .help = "Stop sending the agent on",
           .parameters = {text("--reason", "What it waits for").in_tool("reason")},
           .run = change_goal(GoalAction::pause),
           .who = Who::anyone_unasked,
           .tool = tool,
           .examples = {R"(--reason "which database?")"}},
          {.name = "goal resume",
           .help = "Send the agent on again",
           .run = change_goal(GoalAction::resume),
           .who = Who::anyone_unasked,
           .tool = tool},
          {.name = "goal show",
           .help = "Print it, and how much of its budget is used",
           .run = in_project(show_goal),
           .who = Who::anyone_unasked,
           .tool = tool}};
}

}  // namespace

Operations steering_operations() {
  Operations operations = briefing_operations();
  std::ranges::move(for_one_conversation(plan_operations(), Typed::never), std::back_inserter(operations));
  std::ranges::move(for_one_conversation(goal_operations(), Typed::as_prose), std::back_inserter(operations));
  return operations;
}

}  // namespace bellek::commands
