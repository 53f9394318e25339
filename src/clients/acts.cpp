#include "clients/acts.hpp"

#include <algorithm>
#include <array>

#include "clients/act_sink.hpp"
#include "clients/dialect.hpp"
#include "clients/record_reader.hpp"

namespace bellek::clients {
namespace {

struct Format {
  const Dialect* dialect;
  bool (*read)(Record::Value, ActSink&);
  void (*finish)(ActSink&) = nullptr;
  bool keeps_messages = false;
};

constexpr auto k_formats = std::to_array<Format>({
    {.dialect = &k_claude, .read = read_claude_record},
    {.dialect = &k_codex, .read = read_codex_record, .keeps_messages = true},
    {.dialect = &k_gemini, .read = read_gemini_record, .finish = finish_gemini_records},
});

constexpr auto k_client_tags = std::to_array<std::string_view>(
    {"system-reminder", "task-notification", "agent-notification", "subagent_notification", "local-command-",
     "environment_context", "hook_context", "hook_prompt", "session_context"});

// A format is judged by the starts of a few transcripts that are long enough to hold an exchange.
constexpr size_t k_judged_transcripts = 3;
constexpr size_t k_least_records = 30;
constexpr std::uint64_t k_judged_bytes = std::uint64_t{4} << 20U;

const Format* format_of(const ActCursor& cursor) {
  const auto* found =
      std::ranges::find(k_formats, cursor.client, [](const Format& format) { return format.dialect->name; });
  return found == k_formats.end() ? nullptr : found;
}

void read_record(Record::Value record, const fs::path& file, ActCursor& cursor, ActSink& sink) {
  sink.begin_record(record);
  for (const Format& format : k_formats) {
    if (!cursor.client.empty() && cursor.client != format.dialect->name) continue;
    if (!format.read(record, sink)) continue;
    cursor.client = format.dialect->name;
    if (!cursor.session.empty() || !cursor.folder.empty()) return;
    if (const auto origin = format.dialect->origin(record, file)) {
      cursor.session = origin->session;
      cursor.folder = origin->cwd;
    }
  }
}

bool has_enough_records(const fs::path& file) {
  auto reader = RecordReader::open(file);
  size_t lines = 0;
  while (reader && lines < k_least_records && reader->next("", [](Record::Value) {}).value_or(false)) ++lines;
  return lines == k_least_records;
}

// Nothing if the transcript cannot tell.
std::optional<bool> is_understood(const fs::path& file) {
  ActCursor cursor;
  bool was_asked = false;
  bool has_answered = false;
  const auto visit = [&](const Act& act) {
    was_asked = was_asked || act.kind == Act::Kind::person || act.kind == Act::Kind::plan;
    has_answered = has_answered || act.kind == Act::Kind::agent;
  };
  if (!read_acts(file, cursor, visit, k_judged_bytes) || cursor.is_subagent) return std::nullopt;
  if (was_asked && has_answered && !cursor.session.empty()) return true;
  return has_enough_records(file) ? std::optional(false) : std::nullopt;
}

std::vector<fs::path> newest_first(const std::vector<TranscriptFile>& files, const Client* client) {
  std::vector<std::pair<fs::file_time_type, fs::path>> dated;
  std::error_code ignored;
  for (const TranscriptFile& file : files) {
    if (file.client == client) dated.emplace_back(fs::last_write_time(file.path, ignored), file.path);
  }
  std::ranges::sort(dated, std::greater());
  std::vector<fs::path> paths;
  paths.reserve(dated.size());
  for (auto& [time, path] : dated) paths.push_back(std::move(path));
  return paths;
}

}  // namespace

bool is_continued(const fs::path& file, const ActCursor& cursor) {
  const auto reader = RecordReader::open(file);
  return reader && cursor.position.offset <= reader->size() &&
         reader->fingerprint(cursor.position.offset) == cursor.position.fingerprint;
}

Result<> read_acts(const fs::path& file, ActCursor& cursor, const ActVisitor& visit,
                   std::uint64_t byte_limit) {
  RecordReader reader = TRY(RecordReader::open(file));
  reader.seek(cursor.position.offset);
  ActSink sink(cursor, visit);
  const RecordReader::Visitor read = [&](Record::Value record) { read_record(record, file, cursor, sink); };
  bool has_more = true;
  while (has_more && !cursor.is_subagent && reader.offset() - cursor.position.offset < byte_limit)
    has_more = TRY(reader.next("", read));
  if (cursor.is_subagent) reader.seek(reader.size());
  const Format* format = format_of(cursor);
  if (!has_more && format != nullptr && format->finish != nullptr) format->finish(sink);
  cursor.position = {reader.offset(), TRY(reader.fingerprint(reader.offset()))};
  return {};
}

bool keeps_messages(const ActCursor& cursor) {
  const Format* format = format_of(cursor);
  return format != nullptr && format->keeps_messages;
}

std::span<const std::string_view> client_tags() {
  return k_client_tags;
}

std::vector<TranscriptFile> unreadable_transcripts(std::span<const fs::path> roots) {
  const std::vector<TranscriptFile> files = list_transcripts(roots);
  std::vector<TranscriptFile> unreadable;
  for (const Client* client : all_clients()) {
    std::vector<fs::path> failed;
    for (const fs::path& file : newest_first(files, client)) {
      const std::optional<bool> understood = is_understood(file);
      if (understood == false) failed.push_back(file);
      // One odd conversation among good ones is no change of format.
      if (understood == true) failed.clear();
      if (understood == true || failed.size() == k_judged_transcripts) break;
    }
    if (!failed.empty()) unreadable.push_back({client, failed.front()});
  }
  return unreadable;
}

}  // namespace bellek::clients
