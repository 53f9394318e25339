#include "clients/event.hpp"

#include <algorithm>

#include "clients/dialect.hpp"
#include "clients/own_calls.hpp"
#include "clients/prompt.hpp"
#include "clients/record.hpp"
#include "clients/tool_files.hpp"
#include "util/text.hpp"

namespace bellek::clients {
namespace {

EventKind kind_of(const Dialect& dialect, std::string_view name, const Record& record) {
  const auto event = std::ranges::find(dialect.events, name, &HookEvent::name);
  if (event == dialect.events.end()) return EventKind::other;
  // Claude Code writes a compaction's summary in a subagent that has no type.
  const bool is_summary = event->kind == EventKind::subagent_stop && record.root()["agent_type"].is("");
  return is_summary ? EventKind::other : event->kind;
}

// A model that was shown a comment with its brackets escaped may write its own that way.
std::string unescape_comments(std::string_view text) {
  return util::replace_all(util::replace_all(text, "&lt;!--", "<!--"), "--&gt;", "-->");
}

// The fields that only some kinds of event have.
Result<> read_details(const Dialect& dialect, const Record& record, Event& event) {
  switch (event.kind) {
    case EventKind::session_start: {
      const std::string source = TRY(record.text({"source"}));
      event.compacted = source == "compact";
      event.context_reset = event.compacted || source == "clear";
      event.resumed = source == "resume";
      break;
    }
    case EventKind::prompt: {
      const std::string text = TRY(record.text({"prompt"}));
      Prompt prompt = read_prompt(text);
      event.prompt_key = key_of_prompt(text);
      event.prompt = std::move(prompt.words);
      event.from_machine = prompt.from_machine || !event.agent.empty();  // a subagent's come from its parent
      break;
    }
    case EventKind::before_tool:
      event.files_to_edit = TRY(files_to_edit(dialect, record, event.cwd));
      event.runs_shell = record.root()["tool_name"].is(dialect.shell_tool);
      event.own_calls = own_calls(dialect, record.root());
      if (!dialect.call_id_key.empty() && is_own_tool(record.root()))
        event.own_tool_call = record.root()["tool_use_id"].text();
      break;
    case EventKind::after_tool:
      event.files_read = TRY(files_read(dialect, record, event.cwd));
      event.files_edited = TRY(files_edited(dialect, record, event.cwd));
      event.todos = dialect.read_todos(record.root());
      break;
    case EventKind::stop:
    case EventKind::subagent_stop:
      event.answer = TRY(record.text({dialect.answer_field}));
      if (dialect.escapes_context) event.answer = unescape_comments(event.answer);
      event.agent_transcript = TRY(record.text({"agent_transcript_path"}));
      event.has_background_tasks = !record.root()["background_tasks"].items().empty();
      break;
    case EventKind::subagent_start:
    case EventKind::other:
      break;
  }
  return {};
}

}  // namespace

Result<Event> parse_event(const Client& client, std::string payload) {
  const Record record = TRY(Record::parse(payload));
  Event event;
  event.name = TRY(record.text({"hook_event_name"}));
  if (event.name.empty()) return fail(Fault::invalid, "the client sent no hook_event_name");
  event.kind = kind_of(client.dialect(), event.name, record);
  event.session = TRY(record.text({"session_id"}));
  event.agent = TRY(record.text({"agent_id"}));
  event.agent_type = TRY(record.text({"agent_type"}));
  event.cwd = TRY(record.text({"cwd"}));
  event.transcript = TRY(record.text({"transcript_path"}));
  TRY(read_details(client.dialect(), record, event));
  if (const auto read = client.dialect().read_scheduled) event.scheduled = read(record.root(), event);
  return event;
}

bool is_headless(const Client& client, const Event& event) {
  return client.dialect().is_headless(event);
}

bool takes_briefing_at_start(const Client& client, const Event& event) {
  return !client.dialect().headless_start_joins_prompt || !is_headless(client, event);
}

bool was_interrupted(const Client& client, const Event& event) {
  return latest_verdict(event.transcript, client.dialect().tells_interrupt);
}

bool has_own_goal(const Client& client, const Event& event) {
  return latest_verdict(event.transcript, client.dialect().tells_own_goal);
}

}  // namespace bellek::clients
