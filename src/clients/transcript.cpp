#include "clients/transcript.hpp"

#include <algorithm>

#include "clients/dialect.hpp"
#include "clients/rewinds.hpp"
#include "util/text.hpp"

namespace bellek::clients {
namespace {

// Only bookkeeping comes before the first record that names the conversation.
constexpr std::uint64_t k_opening_limit = std::uint64_t{16} << 20U;

// What the start of a transcript says of it. Empty if it says nothing, or cannot be read.
Origin read_origin(const Dialect& dialect, const fs::path& file) {
  std::optional<Origin> origin;
  const auto visit = [&](Record::Value record) { origin = dialect.origin(record, file); };
  auto reader = RecordReader::open(file);
  while (reader && !origin && reader->offset() < k_opening_limit && reader->next("", visit).value_or(false)) {
  }
  return origin.value_or(Origin());
}

// The clients' records do not resemble each other, so each is offered to all.
class TextCollector {
 public:
  TextCollector(fs::path file, std::string_view needle) : m_file(std::move(file)), m_needle(needle) {}

  void add(Record::Value record) {
    for (const Client* client : all_clients()) {
      std::string text = client->dialect().agent_text(record);
      if (text.empty() || !util::contains(text, m_needle)) continue;
      Origin origin = origin_of(client->dialect(), record);
      m_texts.push_back({std::move(text), std::move(origin.session), std::move(origin.cwd)});
    }
  }

  std::vector<AgentText> take() { return std::move(m_texts); }

 private:
  Origin origin_of(const Dialect& dialect, Record::Value record) {
    if (auto own = dialect.origin(record, m_file)) return *own;
    if (!m_opening) m_opening = read_origin(dialect, m_file);
    return *m_opening;
  }

  fs::path m_file;
  std::string_view m_needle;
  std::optional<Origin> m_opening;  // read when it is first needed
  std::vector<AgentText> m_texts;
};

std::vector<fs::path> json_lines_below(const fs::path& folder) {
  std::vector<fs::path> files;
  std::error_code error;
  fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, error);
  for (; !error && entry != fs::end(entry); entry.increment(error)) {
    if (entry->path().extension() == ".jsonl") files.push_back(entry->path());
  }
  std::ranges::sort(files);
  return files;
}

}  // namespace

std::string join_texts(Record::Value content, bool (*is_speech)(Record::Value part)) {
  std::string joined = content.text();
  for (const Record::Value part : content.items()) {
    const std::string text = is_speech(part) ? part["text"].text() : "";
    if (!text.empty()) joined.append(joined.empty() ? "" : "\n").append(text);
  }
  return joined;
}

Result<TranscriptRead> read_agent_texts(const fs::path& file, TranscriptCursor from, std::string_view needle,
                                        std::uint64_t byte_limit) {
  RecordReader reader = TRY(RecordReader::open(file));
  if (from.offset <= reader.size() && TRY(reader.fingerprint(from.offset)) == from.fingerprint) {
    reader.seek(from.offset);
  }
  const std::uint64_t start = reader.offset();
  TextCollector collector(file, needle);
  const RecordReader::Visitor visit = [&](Record::Value record) { collector.add(record); };
  bool has_more = true;
  do {
    has_more = TRY(reader.next(needle, visit)) && reader.offset() < reader.size();
  } while (has_more && reader.offset() - start < byte_limit);
  const TranscriptCursor cursor{reader.offset(), TRY(reader.fingerprint(reader.offset()))};
  return TranscriptRead{collector.take(), cursor, !has_more};
}

fs::path folder_of_transcript(const Dialect& dialect, const fs::path& file) {
  return read_origin(dialect, file).cwd;
}

fs::path TranscriptFile::folder() const {
  return folder_of_transcript(client->dialect(), path);
}

std::vector<TranscriptFile> list_transcripts(std::span<const fs::path> roots) {
  std::vector<TranscriptFile> files;
  for (const Client* client : all_clients()) {
    for (const fs::path& folder : client->dialect().transcript_folders(roots)) {
      for (fs::path& file : json_lines_below(folder)) files.push_back({client, std::move(file)});
    }
  }
  mark_replaced(files);
  return files;
}

fs::path find_transcript(const Dialect& dialect, std::string_view ending) {
  for (const fs::path& folder : dialect.transcript_folders({})) {
    for (fs::path& file : json_lines_below(folder)) {
      if (file.native().ends_with(ending)) return std::move(file);
    }
  }
  return {};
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

}  // namespace bellek::clients
