#include "clients/event.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "clients/dialect.hpp"
#include "clients/json_text.hpp"
#include "clients/prompt.hpp"
#include "clients/record.hpp"
#include "clients/tool_files.hpp"
#include "util/text.hpp"

namespace bellek::clients {
namespace {

// A compaction is followed by the turns that it kept, about a megabyte at most.
constexpr std::uint64_t k_compaction_window = std::uint64_t{4} << 20U;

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
      event.context_reset = source == "compact" || source == "clear";
      event.resumed = source == "resume";
      break;
    }
    case EventKind::prompt: {
      Prompt prompt = read_prompt(TRY(record.text({"prompt"})));
      event.prompt = std::move(prompt.words);
      event.from_machine = prompt.from_machine || !event.agent.empty();  // a subagent's come from its parent
      break;
    }
    case EventKind::before_tool:
      event.files_to_edit = TRY(files_to_edit(dialect, record, event.cwd));
      break;
    case EventKind::after_tool:
      event.files_read = TRY(files_read(dialect, record, event.cwd));
      break;
    case EventKind::stop:
    case EventKind::subagent_stop:
      event.answer = TRY(record.text({dialect.answer_field}));
      if (dialect.escapes_context) event.answer = unescape_comments(event.answer);
      event.agent_transcript = TRY(record.text({"agent_transcript_path"}));
      break;
    case EventKind::subagent_start:
    case EventKind::other:
      break;
  }
  return {};
}

// At a stop, context makes Claude Code go on working, and Codex drop the whole reply.
bool takes_context(const Dialect& dialect, EventKind kind) {
  if (kind == EventKind::before_tool) return dialect.takes_context_before_tool;
  return kind != EventKind::stop && kind != EventKind::subagent_stop && kind != EventKind::other;
}

std::string for_the_model(std::string_view text) {
  return util::shorten(util::printable(text), k_context_limit);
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
  event.tool_call_id = TRY(record.text({"tool_use_id"}));
  TRY(read_details(client.dialect(), record, event));
  return event;
}

bool is_headless(const Client& client, const Event& event) {
  return client.dialect().is_headless(event);
}

bool takes_briefing_at_start(const Client& client, const Event& event) {
  return !client.dialect().headless_start_joins_prompt || !is_headless(client, event);
}

// Codex drops all of a reply for one key that it does not know.
std::string format_reply(const Client& client, const Event& event, const Reply& reply) {
  const Dialect& dialect = client.dialect();
  Json output;
  const auto set_specific = [&](const char* key, const std::string& value) {
    output["hookSpecificOutput"]["hookEventName"] = event.name;
    output["hookSpecificOutput"][key] = value;
  };
  const std::string context = takes_context(dialect, event.kind) ? for_the_model(reply.context) : "";
  if (!context.empty()) set_specific("additionalContext", context);

  const std::string reason = event.kind == EventKind::before_tool ? for_the_model(reply.deny) : "";
  if (!reason.empty() && dialect.denies_by_decision) {
    output["decision"] = "deny";
    output["reason"] = reason;
  } else if (!reason.empty()) {
    set_specific("permissionDecision", "deny");
    set_specific("permissionDecisionReason", reason);
  }
  if (!reply.notice.empty()) output["systemMessage"] = util::printable(reply.notice);
  return output.empty() ? "" : to_text(output) + "\n";
}

CompactionCheck check_compaction(const Client& client, const Event& event, std::uint64_t offset) {
  const CompactionCheck unchanged{false, offset};
  const std::string_view mark = client.dialect().compaction_record;
  // The start of a resumed session names a temporary file, not its transcript.
  if (mark.empty() || event.kind == EventKind::session_start) return unchanged;
  const auto file = util::File::open(event.transcript, O_RDONLY | O_NONBLOCK);
  const off_t end = file ? lseek(file->descriptor(), 0, SEEK_END) : -1;
  if (end < 0) return unchanged;

  const auto size = static_cast<std::uint64_t>(end);
  const std::uint64_t unread = offset <= size ? size - offset : size;  // a shorter file is a new one
  std::string added(std::min(unread, k_compaction_window), '\0');
  const std::uint64_t start = size - added.size();
  if (pread(file->descriptor(), added.data(), added.size(), static_cast<off_t>(start)) < 0) return unchanged;
  added.resize(added.rfind('\n') + 1);  // a line that is still being written waits for the next check
  return {util::contains(added, mark), start + added.size()};
}

}  // namespace bellek::clients
