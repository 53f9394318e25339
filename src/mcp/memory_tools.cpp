
#include "health/doctor.hpp"
#include "learning/journal.hpp"
#include "learning/origins.hpp"
#include "learning/proposals.hpp"
#include "learning/queue.hpp"
#include "learning/review.hpp"
#include "mcp/tool.hpp"
#include "recall/retrieve.hpp"
#include "util/process.hpp"

namespace bellek::mcp {
namespace {

using enum Parameter::Type;

Result<Output> retrieve(const Workspace& workspace, const Call& call) {
  recall::RetrieveRequest request{.query = call.text("query"), .with_expired = call.flag("expired")};
  request.limit = call.number("limit", request.limit);
  if (call.has("kind")) request.kinds = TRY(recall::kinds_named(call.text("kind")));
  return recall::retrieve(workspace, request);
}

Result<Output> learnings(const Workspace& workspace, const Call& call) {
  const std::string action = call.text("action");
  if (action == "status") return learning::queue_status(workspace);
  if (action == "add") return learning::add_learning(workspace, call.text("text"), call.text("session"));
  if (action == "ack")
    return call.has("id") ? learning::acknowledge(workspace, {call.text("id")})
                          : fail(Fault::misuse, "ack needs id");
  // Two servers never claim the same batch.
  Output out = TRY(learning::peek_queue(
      workspace,
      call.has("session") ? call.text("session") : fmt::format("server {}", util::own_process_id()),
      std::nullopt));
  // One client refuses a result whose text is JSON but no object.
  out.text = compact({{"learnings", out.data}});
  return out;
}

Result<Output> propose(const Workspace& workspace, const Call& call) {
  return learning::propose(workspace, {.type = call.text("type"),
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
         return learning::journal_add(workspace,
                                      {call.text("text"), call.flag("local"), call.text("learning")});
       })},
      propose_tool(learning),
      {"candidates",
       "Open proposals; with id, one's diff",
       true,
       {{"id", string, ""}},
       in_project([](const Workspace& workspace, const Call& call) {
         return call.has("id") ? learning::audit(workspace, call.text("id"))
                               : learning::list_candidates(workspace);
       })},
      {"why",
       "A page's source, evidence and expiry",
       true,
       {{"page", string, "", true}},
       in_project([](const Workspace& workspace, const Call& call) {
         return learning::why(workspace, call.text("page"));
       })},
      {"check", "Lint the notes", true, {}, in_project([](const Workspace& workspace, const Call&) {
         return health::check_store(workspace, "");
       })},
  };
}

}  // namespace bellek::mcp
