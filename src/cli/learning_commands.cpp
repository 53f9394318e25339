
#include "cli/person.hpp"
#include "conversations/saved_cap.hpp"
#include "health/doctor.hpp"
#include "learning/capture.hpp"
#include "learning/import.hpp"
#include "learning/journal.hpp"
#include "learning/origins.hpp"
#include "learning/proposals.hpp"
#include "learning/queue.hpp"
#include "learning/review.hpp"
#include "report/report.hpp"
#include "util/console.hpp"
#include "util/process.hpp"

namespace bellek::cli {
namespace {

using enum Option::Type;

Result<std::string> piped_text() {
  return util::is_terminal(util::Stream::input) ? "" : util::read_input("standard input");
}

Result<std::string> text_or_pipe(const Arguments& given) {
  if (given.has("TEXT") && given.text("TEXT") != "-") return given.text("TEXT");
  return util::as_text(TRY(piped_text()), "the text");
}

std::string session_of(const Arguments& given) {
  return given.has("--session") ? given.text("--session") : clients::session_of_shell().value_or("");
}

Result<Output> peek(const Workspace& workspace, const Arguments& given) {
  std::string claimant = given.has("--all") ? "" : session_of(given);
  if (claimant.empty() && given.has("--claim")) claimant = fmt::format("process {}", util::own_process_id());
  return learning::peek_queue(
      workspace, claimant, given.has("--limit") ? std::optional(given.number("--limit", 0)) : std::nullopt);
}

Result<Output> propose(const Workspace& workspace, const Arguments& given) {
  return learning::propose(workspace, {.type = given.text("--type"),
                                       .target = given.text("--target"),
                                       .text = TRY(piped_text()),
                                       .source = given.text("--source"),
                                       .evidence = given.list("--evidence"),
                                       .tags = given.list("--tags"),
                                       .expires_when = given.text("--expires-when"),
                                       .summary = given.text("--summary"),
                                       .asks = given.list("--ask"),
                                       .learning = given.text("--learning"),
                                       .replaces = given.text("--replaces"),
                                       .user = given.has("--user")});
}

// An agent's shell may leave standard input open and silent, which must not hold a command for ever.
bool has_piped_input() {
  return !util::input_is_device() && util::wait_for_input(std::chrono::seconds(3));
}

Result<Output> import_memories(const Workspace& workspace, const Arguments& given) {
  learning::ImportRequest request{.atl_name = "standard input", .dry_run = given.has("--dry-run")};
  if (given.has("FILE") && given.text("FILE") != "-") {
    request.atl_name = given.text("FILE");
    if (std::error_code ignored; !fs::is_fifo(given.folder / request.atl_name, ignored))
      TRY(given.access.check(given.folder / request.atl_name));
    TRY(given.access.check_not_denied(given.folder / request.atl_name));
    request.atl_queue = TRY(util::read_file_or_pipe(given.folder / request.atl_name));
  } else if (given.has("FILE") || has_piped_input()) {
    request.atl_queue = TRY(util::read_input(request.atl_name));
  }
  return learning::import_memories(workspace, request);
}

std::vector<Command> queue_commands() {
  const Option session{"--session", text, "The conversation; by default the client's own variable"};
  return {
      {"tick",
       "Move markers from the project's transcripts into the queue",
       {{"--file", text, "Read only this transcript"}},
       in_project([](const Workspace& workspace, const Arguments& given) -> Result<Output> {
         if (!given.has("--file")) return learning::tick(workspace, std::nullopt);
         TRY(conversations::check_transcript(given.access, given.folder / given.text("--file")));
         return learning::tick(workspace, given.folder / given.text("--file"));
       })},
      {"learnings", "The queue of learnings that wait to be drained"},
      {"learnings status", "Count them", {}, in_project([](const Workspace& workspace, const Arguments&) {
         return learning::queue_status(workspace);
       })},
      {"learnings peek",
       "List them, oldest first; an agent gets a few that are then held for it",
       {{"--limit", number, "How many"},
        session,
        {"--claim", flag, "Hold them, even with no conversation"},
        {"--all", flag, "List all, and hold none"}},
       in_project(peek)},
      {"learnings ack",
       "Mark learnings as done, for good",
       {{"ID", words, "Each id, or its start", {}, true}},
       in_project([](const Workspace& workspace, const Arguments& given) {
         return learning::acknowledge(workspace, given.list("ID"));
       })},
      {"learnings add",
       "Queue a learning",
       {{"TEXT", text, "By default, standard input; put -- before a text that starts with a dash"}, session},
       in_project([](const Workspace& workspace, const Arguments& given) -> Result<Output> {
         return learning::add_learning(workspace, TRY(text_or_pipe(given)), session_of(given));
       })},
  };
}

std::vector<Command> writing_commands() {
  const Option learning{"--learning", text, "The id of the queued learning that it comes from"};
  return {
      {"journal", "The project's history"},
      {"journal add",
       "Append to today's journal",
       {{"TEXT", text, "By default, standard input; put -- before a text that starts with a dash"},
        {"--local", flag, "Keep it out of git"},
        learning},
       in_project([](const Workspace& workspace, const Arguments& given) -> Result<Output> {
         return learning::journal_add(
             workspace, {TRY(text_or_pipe(given)), given.has("--local"), given.text("--learning")});
       })},
      {"journal redact",
       "Remove a leak, leaving a dated stub (a person only)",
       {{"ENTRY", text, "Its id, or path:line", {}, true}},
       for_person([](const Workspace& workspace, const Arguments& given) {
         return learning::redact_entry(workspace, given.text("ENTRY"));
       })},
      {"propose",
       "Propose the text on standard input as knowledge",
       {{"--type", text, "knowledge, invariant, decision, rule, agent, prompt or expiry"},
        {"--target", text, "A topic; AGENT/TOPIC for agent; a path for prompt; a page for expiry"},
        {"--source", text, "Where it was learned"},
        {"--evidence", text, "A file, file::test, commit or URL; may be repeated"},
        {"--tags", text, "Separated by commas"},
        {"--expires-when", text, "after DATE, changed PATH[#symbol], gone PATH[#symbol], or prose"},
        {"--summary", text, "One line, for the index"},
        {"--ask", text, "A question that it answers; may be repeated"},
        {"--replaces", text, "For an invariant: words of the line that it replaces"},
        learning,
        {"--user", flag, "For your own store, which joins every project"}},
       in_project(propose)},
      {"import",
       "Bring in what Claude Code, Gemini CLI, mimori and atl remembered, for review",
       {{"FILE", text, "The output of `atl learnings peek --json`; - or a pipe for standard input"},
        {"--dry-run", flag, "List it, and store nothing"}},
       in_project(import_memories)},
      {"candidates",
       "List what was proposed, with the audit's findings",
       {},
       in_project([](const Workspace& workspace, const Arguments&) {
         return learning::list_candidates(workspace);
       })},
      {"audit",
       "Show candidates with their diffs, and what a machine can say against them",
       {{"ID", text, "Only this one"}},
       in_project([](const Workspace& workspace, const Arguments& given) {
         return learning::audit(workspace, given.text("ID"));
       })},
  };
}

std::vector<Command> inspecting_commands() {
  return {
      {"why",
       "Show a page's source, evidence, approver and expiry",
       {{"PAGE", text, "Its path or topic", {}, true}},
       in_project([](const Workspace& workspace, const Arguments& given) {
         return learning::why(workspace, given.text("PAGE"));
       })},
      {"check",
       "Lint the store, for CI",
       {{"--base", text, "Also fail if history was edited since this revision"}},
       in_project([](const Workspace& workspace, const Arguments& given) {
         return health::check_store(workspace, given.text("--base"));
       })},
      {"agents",
       "List the agents, their knowledge, and what checks their work",
       {},
       in_project(
           [](const Workspace& workspace, const Arguments&) { return learning::list_agents(workspace); })},
      {"report",
       "Write one HTML page: the modules, what awaits review, and how recall is doing",
       {{"--output", text, "The file; by default one that git does not see"}},
       in_project([](const Workspace& workspace, const Arguments& given) -> Result<Output> {
         if (!given.has("--output")) return report::write(workspace, std::nullopt);
         const fs::path file = util::resolved(given.folder) / given.text("--output");
         TRY(given.access.check(file.lexically_normal()));
         return report::write(workspace, file);
       })},
  };
}

}  // namespace

CommandGroup learning_commands() {
  CommandGroup group{"Learning"};
  for (auto part : {queue_commands(), writing_commands(), inspecting_commands()})
    std::ranges::move(part, std::back_inserter(group.commands));
  return group;
}

}  // namespace bellek::cli
