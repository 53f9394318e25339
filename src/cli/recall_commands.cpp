#include "cli/command.hpp"
#include "health/maintenance.hpp"
#include "recall/controls.hpp"
#include "recall/retrieve.hpp"
#include "util/text.hpp"

namespace bellek::cli {
namespace {

using enum Option::Type;

Result<recall::RetrieveRequest> request_from(const Arguments& given) {
  if (given.has("QUERY") && given.has("--query"))
    return fail(Fault::misuse, "give the query once: as words, or after --query");
  recall::RetrieveRequest request{.query = given.text("QUERY") + given.text("--query"),
                                  .with_expired = given.has("--expired"),
                                  .explain = given.has("--explain"),
                                  .words_only = given.has("--lexical")};
  if (util::trim(request.query).empty())
    return fail(Fault::misuse, "retrieve needs a query: bellek retrieve \"token refresh\"");
  request.limit = given.number("--limit", request.limit);
  for (const auto& name : given.list("--kind")) {
    const auto kinds = TRY(recall::kinds_named(name));
    request.kinds.insert(request.kinds.end(), kinds.begin(), kinds.end());
  }
  return request;
}

// `index`, `warm` and `stats` are subcommands only when alone, so `retrieve index locks` is a query.
Result<Output> run_retrieve(const Arguments& given) {
  const std::string words = given.text("QUERY");
  if (words == "warm") return health::warm_model(given.folder, util::ProgressBar());
  const auto request = TRY(request_from(given));
  const auto workspace = TRY(learning::open_workspace(given.folder, given.access));
  if (words == "index") return health::index_now(workspace, request.words_only, util::ProgressBar());
  if (words == "stats") return recall::recall_stats(workspace);
  return recall::retrieve(workspace, request);
}

Command retrieve() {
  return {"retrieve",
          "Search the project's notes, in any language",
          {{"QUERY", words, "What to look for"},
           {"--query", text, "The same, for a query that looks like an option or a subcommand"},
           {"--limit", number, "How many pages; 5 by default"},
           {"--kind", text, "Only pages of this kind: truth, history, wiki, journal, decision, rule, …"},
           {"--expired", flag, "Include retired pages"},
           {"--explain", flag, "Show each arm's share, and why the hook would speak or not"},
           {"--lexical", flag, "Go by words alone, without the model"}},
          run_retrieve,
          "Subcommands:\n"
          "  retrieve index [--lexical]  Index now, on all cores\n"
          "  retrieve warm               Download the model and prove that it works\n"
          "  retrieve stats              What was offered, and what was opened"};
}

Command last() {
  return {"last",
          "Show what the hooks last injected, and why",
          {},
          in_project([](const auto& workspace, const auto&) { return recall::last_injection(workspace); })};
}

Command mute() {
  return {"mute",
          "Never offer a page unasked; with no page, list the muted ones",
          {{"PAGE", text, "Its path or topic"}},
          in_project([](const auto& workspace, const Arguments& given) {
            return given.has("PAGE") ? recall::set_muted(workspace, given.folder, given.text("PAGE"), true)
                                     : recall::list_muted(workspace);
          })};
}

Command unmute() {
  return {"unmute",
          "Let a muted page be offered again",
          {{"PAGE", text, "Its path or topic", {}, true}},
          in_project([](const auto& workspace, const Arguments& given) {
            return recall::set_muted(workspace, given.folder, given.text("PAGE"), false);
          })};
}

}  // namespace

CommandGroup recall_commands() {
  return {"Recall", {retrieve(), last(), mute(), unmute()}};
}

}  // namespace bellek::cli
