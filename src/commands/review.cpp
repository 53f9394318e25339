#include "commands/shared_output.hpp"
#include "commands/table.hpp"
#include "health/checks.hpp"
#include "learning/retirement.hpp"
#include "recall/staleness.hpp"

namespace bellek::commands {
namespace {

Result<Output> why(const Workspace& workspace, const Call& call) {
  return render(TRY(learning::origin_of(workspace, call.text("PAGE"))));
}

Result<Output> check(const Workspace& workspace, const Call& call) {
  Output out{.data = Json::array()};
  for (const auto& [path, line, message, is_warning] :
       TRY(health::check_store(workspace, call.text("--base")))) {
    out.data.push_back(
        {{"path", path}, {"line", line}, {"level", is_warning ? "warning" : "error"}, {"message", message}});
    out.line("{}:{}: {}{}", path, line, is_warning ? "warning: " : "", message);
    out.has_findings = out.has_findings || !is_warning;
  }
  if (out.text.empty()) out.warn("the store is clean");
  return out;
}

Result<Output> agents(const Workspace& workspace, const Call& /*call*/) {
  return render(learning::list_agents(workspace));
}

// All that awaits a person, with the commands that decide each. The agent reads it too, so its limits apply.
Result<Output> review_in_prompt(const Workspace& agents_workspace) {
  const auto candidates = TRY(learning::audit(agents_workspace, ""));
  Output out{render(candidates).text};
  if (!candidates.empty())
    out.line(
        "\nTo decide, type `bellek approve ID` or `bellek reject ID --reason "
        "one-off|covered|speculative|TEXT`.");
  const auto stale = recall::stale_pages(agents_workspace);
  if (stale.empty()) return out;
  out.line("");
  for (const auto& [path, line, reason] : stale) out.line("{}:{} is stale: {}", path, line, reason);
  out.line(
      "For each, type `bellek confirm PAGE:LINE` or `bellek expire PAGE:LINE --reason TEXT`, or ask for an "
      "update.");
  return out;
}

// Of several candidates, one that fails is a finding, and the rest go on.
Result<Output> approve(const Workspace& workspace, const Call& call) {
  const auto ids = call.list("ID");
  if (ids.size() == 1) return render(TRY(learning::approve(workspace, ids.front())));
  Output out{.data = Json::array()};
  for (const std::string& id : ids) {
    if (const auto approved = learning::approve(workspace, id)) {
      const Output one = render(*approved);
      out.append(one);
      out.data.push_back(one.data);
    } else {
      out.add_finding(approved.error().message);
    }
  }
  return out;
}

Result<Output> reject(const Workspace& workspace, const Call& call) {
  return render(TRY(learning::reject(workspace, call.text("ID"), call.text("--reason"))));
}

Result<Output> expire(const Workspace& workspace, const Call& call) {
  return render_retired(TRY(
      learning::expire(workspace, {call.text("PAGE"), call.text("--reason"), call.text("--superseded-by")})));
}

Result<Output> restore(const Workspace& workspace, const Call& call) {
  return render("Restored", TRY(learning::restore(workspace, call.text("PAGE"))));
}

Result<Output> confirm(const Workspace& workspace, const Call& call) {
  return render("Confirmed",
                TRY(learning::confirm(workspace, call.text("PAGE"), call.text("--expires-when"))));
}

Parameter page() {
  return text("PAGE", "Its path or topic").required();
}

}  // namespace

Operations inspection_operations(const FrontEnds& front_ends) {
  return {{.name = "why",
           .help = "Show a page's source, evidence, approver and expiry",
           .parameters = {page().in_tool("page")},
           .run = in_project(why),
           .who = Who::anyone_unasked,
           .tool = optional_tool("why", "A page's source, evidence and expiry"),
           .examples = {"token-refresh"}},
          {.name = "check",
           .help = "Lint the store, for CI",
           .parameters = {text("--base", "Also fail if history was edited since this revision")},
           .run = in_project(check),
           .who = Who::anyone_unasked,
           .tool = optional_tool("check", "Lint the notes"),
           .examples = {"--base origin/main"},
           .slow_work = "Checking"},
          {.name = "agents",
           .help = "List the agents, their knowledge, and what checks their work",
           .run = in_project(agents),
           .who = Who::anyone_unasked},
          {.name = "report",
           .help = "Write one HTML page: the modules, what awaits review, and how recall is doing",
           .parameters = {text("--output", "The file; by default one that git does not see")},
           .run = front_ends.report,
           .examples = {"--output report.html"},
           .slow_work = "Reading the code"}};
}

Operations decision_operations(const FrontEnds& front_ends) {
  const auto review = [at_terminal = front_ends.review](const Call& call) {
    return call.via == Call::Via::prompt ? review_in_prompt(*call.hook_workspace) : at_terminal(call);
  };
  Operations operations{
      {.name = "review", .help = "Step through candidates and stale pages", .run = review},
      {.name = "approve",
       .help = "Promote candidates",
       .parameters = {words("ID", "Each id, or its first four characters").id()},
       .run = in_project(approve),
       .examples = {"3f2a"}},
      {.name = "reject",
       .help = "Turn a candidate down",
       .parameters = {text("ID", "Its id, or the first four characters").id(),
                      text("--reason", "one-off, covered, speculative, or your own words").required()},
       .run = in_project(reject),
       .examples = {"3f2a --reason one-off"}},
      {.name = "expire",
       .help = "Retire a page",
       .parameters = {page(), text("--reason", "Why").required(),
                      text("--superseded-by", "The page that takes its place")},
       .run = in_project(expire),
       .examples = {R"(token-refresh --reason "sessions replaced tokens")"}},
      {.name = "restore",
       .help = "Bring a retired page back",
       .parameters = {page()},
       .run = in_project(restore)},
      {.name = "confirm",
       .help = "Say that a stale page still holds",
       .parameters = {page(), text("--expires-when", "Its condition from now on")},
       .run = in_project(confirm)}};
  for (Operation& operation : operations) {
    operation.who = Who::person;
    operation.typed = Typed::as_words;
  }
  return operations;
}

}  // namespace bellek::commands
