#include <unistd.h>

#include "app/health/check_store.hpp"
#include "app/intake/queue.hpp"
#include "app/retrieval/retrieve.hpp"
#include "app/review/candidate_listing.hpp"
#include "app/review/journal.hpp"
#include "app/review/proposals.hpp"
#include "app/review/why.hpp"
#include "mcp/tool.hpp"

namespace bellek::mcp {
namespace {

using enum Parameter::Type;
using app::Output;
using app::Workspace;

Result<Output> retrieve(const Workspace& workspace, const Call& call) {
  app::RetrieveRequest request{.query = call.text("query"), .with_expired = call.flag("expired")};
  request.limit = call.number("limit", request.limit);
  if (call.has("kind")) request.kinds = TRY(app::kinds_named(call.text("kind")));
  return app::retrieve(workspace, request);
}

Result<Output> learnings(const Workspace& workspace, const Call& call) {
  const std::string action = call.text("action");
  if (action == "status") return app::queue_status(workspace);
  if (action == "add") return app::add_learning(workspace, call.text("text"), call.text("session"));
  if (action == "ack")
    return call.has("id") ? app::acknowledge(workspace, {call.text("id")})
                          : fail(Fault::misuse, "ack needs id");
  // Two servers never claim the same batch.
  Output out = TRY(app::peek_queue(
      workspace, call.has("session") ? call.text("session") : fmt::format("server {}", getpid()),
      std::nullopt));
  // Gemini CLI refuses a result whose text is JSON but no object.
  out.text = app::compact({{"learnings", out.data}});
  return out;
}

Result<Output> propose(const Workspace& workspace, const Call& call) {
  return app::propose(workspace, {.type = call.text("type"),
                                  .target = call.text("target"),
                                  .text = call.text("text"),
                                  .source = call.text("source"),
                                  .evidence = call.list("evidence"),
                                  .tags = call.list("tags"),
                                  .expires_when = call.text("expires_when"),
                                  .summary = call.text("summary"),
                                  .asks = call.list("asks"),
                                  .learning = call.text("learning"),
                                  .replaces = call.text("replaces"),
                                  .user = call.flag("user")});
}

Tool propose_tool(const Parameter& learning) {
  return {"propose",
          "Propose knowledge, or a page's whole new text, for a person to approve",
          false,
          {{"type", string, "", true, {learning::k_type_names.begin(), learning::k_type_names.end()}},
           {"target", string, "Kebab-case topic; agent/topic; path for prompt; page for expiry"},
           {"text", string, "Markdown; for expiry, the reason", true},
           {"source", string, "", true},
           {"evidence", array, "Files, file::test, commits or URLs", true},
           {"tags", array, "", true},
           {"expires_when", string, "after DATE, changed PATH[#symbol], gone PATH[#symbol], or prose", true},
           {"summary", string, ""},
           {"asks", array, "Questions it answers"},
           {"replaces", string, "Words of an old invariant"},
           learning,
           {"user", boolean, "For all projects"}},
          in_project(propose)};
}

}  // namespace

std::vector<Tool> memory_tools() {
  const Parameter learning{"learning", string, "Id it comes from"};
  return {
      {"retrieve",
       "Search this project's notes, in any language, before you assert, design or follow a procedure",
       true,
       {{"query", string, "", true},
        {"limit", integer, ""},
        {"kind", string, "truth, history, wiki, rule…"},
        {"expired", boolean, ""}},
       in_project(retrieve)},
      {"learnings",
       "The queue of learnings; peek claims a batch to drain",
       false,
       {{"action", string, "", true, {"status", "peek", "ack", "add"}},
        {"id", string, ""},
        {"text", string, ""},
        {"session", string, ""}},
       in_project(learnings)},
      {"journal_add",
       "Append to today's unreviewed history",
       false,
       {{"text", string, "", true}, learning, {"local", boolean, "Keep out of git"}},
       in_project([](const Workspace& workspace, const Call& call) {
         return app::journal_add(workspace, {call.text("text"), call.flag("local"), call.text("learning")});
       })},
      propose_tool(learning),
      {"candidates",
       "Open proposals; with id, one's diff",
       true,
       {{"id", string, ""}},
       in_project([](const Workspace& workspace, const Call& call) {
         return call.has("id") ? app::audit(workspace, call.text("id")) : app::list_candidates(workspace);
       })},
      {"why",
       "A page's source, evidence and expiry",
       true,
       {{"page", string, "", true}},
       in_project([](const Workspace& workspace, const Call& call) {
         return app::why(workspace, call.text("page"));
       })},
      {"check", "Lint the notes", true, {}, in_project([](const Workspace& workspace, const Call&) {
         return app::check_store(workspace, "");
       })},
  };
}

}  // namespace bellek::mcp
