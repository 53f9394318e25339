#include "clients/transcript_source.hpp"

#include <algorithm>

namespace bellek::clients {
namespace {

// A format is judged by the starts of a few transcripts that are long enough to hold an exchange.
constexpr size_t k_judged_transcripts = 3;
constexpr size_t k_least_records = 30;
constexpr std::uint64_t k_judged_bytes = std::uint64_t{4} << 20U;

const TranscriptSource& source_of(const fs::path& file) {
  for (const Client* client : all_clients()) {
    if (client->transcripts().recognises(file)) return client->transcripts();
  }
  return all_clients().front()->transcripts();
}

// Whether the transcript yields a question and an answer. One that is too short to tell gives nothing.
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
  const bool is_long = source_of(file).count_records(file, k_least_records) == k_least_records;
  return is_long ? std::optional(false) : std::nullopt;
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

std::vector<TranscriptFile> list_transcripts(std::span<const fs::path> roots) {
  std::vector<TranscriptFile> files;
  for (const Client* client : all_clients()) {
    for (TranscriptFile& file : client->transcripts().list(roots))
      files.emplace_back(std::move(file)).client = client;
  }
  return files;
}

fs::path TranscriptFile::folder() const {
  return client->transcripts().folder_of(path);
}

std::vector<fs::path> find_transcripts(const std::function<bool(const fs::path& cwd)>& belongs,
                                       std::span<const fs::path> roots) {
  std::vector<fs::path> found;
  for (TranscriptFile& file : list_transcripts(roots)) {
    const fs::path cwd = file.folder();
    if (cwd.is_absolute() && belongs(cwd)) found.push_back(std::move(file.path));
  }
  return found;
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

Result<TranscriptRead> read_agent_texts(const fs::path& file, TranscriptCursor from, std::string_view needle,
                                        std::uint64_t byte_limit) {
  return source_of(file).read_agent_texts(file, from, needle, byte_limit);
}

Result<> read_acts(const fs::path& file, ActCursor& cursor, const ActVisitor& visit,
                   std::uint64_t byte_limit) {
  return source_of(file).read_acts(file, cursor, visit, byte_limit);
}

bool is_continued(const fs::path& file, const ActCursor& cursor) {
  return source_of(file).is_continued(file, cursor.position);
}

Result<bool> restart_if_rewound(const fs::path& file, ActCursor& cursor) {
  const Client* client = find_client(cursor.client);
  if (!std::exchange(cursor.rewinds.needs_survey, false) || client == nullptr) return false;
  Rewinds found = TRY(client->transcripts().survey_rewinds(file));
  cursor.rewinds.surveyed = found.surveyed;
  if (found.abandoned == cursor.rewinds.abandoned) return false;
  cursor = {.rewinds = std::move(found)};
  return true;
}

Result<> read_abandoned_acts(const fs::path& file, const ActCursor& cursor, const ActVisitor& visit) {
  for (const auto [from, to] : cursor.rewinds.abandoned) {
    ActCursor within{.position = {from}, .client = cursor.client};
    TRY(read_acts(file, within, visit, to - from));
  }
  return {};
}

bool keeps_messages(const ActCursor& cursor) {
  const Client* client = find_client(cursor.client);
  return client != nullptr && client->transcripts().keeps_messages();
}

bool was_interrupted(const Client& client, const Event& event) {
  return client.transcripts().was_interrupted(event);
}

bool has_own_goal(const Client& client, const Event& event) {
  return client.transcripts().has_own_goal(event);
}

CompactionCheck check_compaction(const Client& client, const Event& event, std::uint64_t offset) {
  return client.transcripts().check_compaction(event, offset);
}

}  // namespace bellek::clients
