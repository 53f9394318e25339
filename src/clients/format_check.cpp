#include "clients/format_check.hpp"

#include <algorithm>
#include <array>

#include "clients/acts.hpp"
#include "clients/dialect.hpp"
#include "clients/record_reader.hpp"

namespace bellek::clients {
namespace {

// A format is judged by the starts of a few transcripts that are long enough to hold an exchange.
constexpr size_t k_judged_transcripts = 3;
constexpr size_t k_least_records = 30;
constexpr std::uint64_t k_judged_bytes = std::uint64_t{4} << 20U;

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
