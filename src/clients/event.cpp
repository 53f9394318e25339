#include "clients/event.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "clients/dialect.hpp"
#include "clients/json_text.hpp"
#include "clients/prompt.hpp"
#include "clients/record.hpp"
#include "clients/shell.hpp"
#include "util/text.hpp"

namespace bellek::clients {
namespace {

// A compaction is followed by the turns that it kept, about a megabyte at most.
constexpr std::uint64_t k_compaction_window = std::uint64_t{4} << 20U;

EventKind kind_of(const Dialect& dialect, std::string_view name) {
  const auto event = std::ranges::find(dialect.events, name, &HookEvent::name);
  return event == dialect.events.end() ? EventKind::other : event->kind;
}

Result<std::vector<fs::path>> files_read(const Dialect& dialect, const Record& record, const fs::path& cwd) {
  const std::string tool = TRY(record.text({"tool_name"}));
  if (tool == dialect.shell_tool) {
    const std::string command = TRY(record.text({"tool_input", "command"}));
    if (dialect.shell_folder_field.empty()) return files_read_by(command, cwd);
    return files_read_by(command, cwd / TRY(record.text({"tool_input", dialect.shell_folder_field})));
  }
  if (!tool.empty() && tool == dialect.read_tool) {
    const fs::path file = (cwd / TRY(record.text({"tool_input", "file_path"}))).lexically_normal();
    if (file.is_absolute() && file.has_filename()) return std::vector{file};
  }
  return std::vector<fs::path>();
}

}  // namespace

Result<Event> parse_event(const Client& client, std::string payload) {
  const Record record = TRY(Record::parse(payload));
  Event event;
  event.name = TRY(record.text({"hook_event_name"}));
  if (event.name.empty()) return fail(Fault::invalid, "the client sent no hook_event_name");
  event.kind = kind_of(client.dialect(), event.name);
  event.session = TRY(record.text({"session_id"}));
  event.agent = TRY(record.text({"agent_id"}));
  event.cwd = TRY(record.text({"cwd"}));
  event.transcript = TRY(record.text({"transcript_path"}));

  if (event.kind == EventKind::session_start) {
    const std::string source = TRY(record.text({"source"}));
    event.context_reset = source == "compact" || source == "clear";
  } else if (event.kind == EventKind::prompt) {
    Prompt prompt = read_prompt(TRY(record.text({"prompt"})));
    event.prompt = std::move(prompt.words);
    event.from_machine = prompt.from_machine || !event.agent.empty();  // a subagent's come from its parent
  } else if (event.kind == EventKind::after_tool) {
    event.files_read = TRY(files_read(client.dialect(), record, event.cwd));
  }
  return event;
}

// The three clients share this form. Codex drops all of it for one key that it does not know.
std::string format_reply(const Client& /*client*/, const Event& event, const Reply& reply) {
  const std::string context = util::shorten(util::printable(reply.context), k_context_limit);
  Json output;
  if (!context.empty()) {
    output["hookSpecificOutput"] = {{"hookEventName", event.name}, {"additionalContext", context}};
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
