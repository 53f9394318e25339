#include "clients/shared/json_lines.hpp"

#include <algorithm>
#include <cassert>

#include "util/text.hpp"

namespace bellek::clients {
namespace {

using Origin = JsonLinesSource::Origin;

// Only bookkeeping comes before the first record that names the conversation.
constexpr std::uint64_t k_opening_limit = std::uint64_t{16} << 20U;
// Each rewind adds one file, and a damaged one could name itself.
constexpr int k_inheritance_limit = 200;

struct NamedSource {
  std::string_view client;
  const JsonLinesSource* source;
};

const std::vector<NamedSource>& all_sources() {
  static const auto all = [] {
    std::vector<NamedSource> found;
    for (const Client* client : all_clients()) {
      if (const auto* source = dynamic_cast<const JsonLinesSource*>(&client->transcripts()))
        found.push_back({client->name(), source});
    }
    return found;
  }();
  return all;
}

// What the start of a transcript says of it. The fields are empty if it says nothing, or cannot be read.
Origin read_origin(const JsonLinesSource& source, const fs::path& file) {
  std::optional<Origin> origin;
  const auto visit = [&](Record::Value record) { origin = source.origin(record, file); };
  auto reader = RecordReader::open(file);
  while (reader && !origin && reader->offset() < k_opening_limit && reader->next("", visit).value_or(false)) {
  }
  return origin.value_or(Origin());
}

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

void offer_record(Record::Value record, const fs::path& file, ActCursor& cursor, ActSink& sink) {
  sink.begin_record(record["timestamp"].text(), record["uuid"].text());
  for (const auto& [client, source] : all_sources()) {
    if ((!cursor.client.empty() && cursor.client != client) || !source->read_record(record, sink)) continue;
    cursor.client = client;
    if (!cursor.session.empty() || !cursor.folder.empty()) return;
    if (const auto origin = source->origin(record, file)) {
      cursor.session = origin->session;
      cursor.folder = origin->cwd;
    }
  }
}

Result<> read_inherited(const fs::path& file, const RecordReader::Visitor& read, int depth = 0) {
  for (const NamedSource& each : all_sources()) {
    const auto base = depth < k_inheritance_limit ? each.source->inheritance(file) : std::nullopt;
    auto reader = base ? RecordReader::open(base->file) : fail(Fault::missing, "");
    if (!reader) continue;
    TRY(read_inherited(base->file, read, depth + 1));
    while (reader->offset() < base->size && TRY(reader->next("", read))) {
    }
  }
  return {};
}

void skip_abandoned(RecordReader& reader, const Rewinds& rewinds) {
  const auto range = std::ranges::upper_bound(rewinds.abandoned, reader.offset(), {}, &ByteRange::to);
  if (range != rewinds.abandoned.end() && range->from <= reader.offset()) reader.seek(range->to);
}

}  // namespace

std::vector<TranscriptFile> JsonLinesSource::list(std::span<const fs::path> roots) const {
  std::vector<TranscriptFile> files;
  for (const fs::path& folder : folders(roots)) {
    for (fs::path& file : json_lines_below(folder)) files.push_back({.path = std::move(file)});
  }
  return files;
}

fs::path JsonLinesSource::find(std::string_view ending) const {
  for (const fs::path& folder : folders({})) {
    for (fs::path& file : json_lines_below(folder)) {
      if (file.native().ends_with(ending)) return std::move(file);
    }
  }
  return {};
}

fs::path JsonLinesSource::folder_of(const fs::path& file) const {
  return read_origin(*this, file).cwd;
}

size_t JsonLinesSource::count_records(const fs::path& file, size_t limit) const {
  auto reader = RecordReader::open(file);
  size_t lines = 0;
  while (reader && lines < limit && reader->next("", [](Record::Value) {}).value_or(false)) ++lines;
  return lines;
}

Result<TranscriptRead> JsonLinesSource::read_agent_texts(const fs::path& file, TranscriptCursor from,
                                                         std::string_view needle,
                                                         std::uint64_t byte_limit) const {
  RecordReader reader = TRY(RecordReader::open(file));
  if (from.offset <= reader.size() && TRY(reader.fingerprint(from.offset)) == from.fingerprint)
    reader.seek(from.offset);
  std::vector<AgentText> texts;
  std::optional<Origin> opening;  // is read only for a record that does not name its conversation
  const RecordReader::Visitor visit = [&](Record::Value record) {
    for (const NamedSource& each : all_sources()) {
      std::string text = each.source->agent_text(record);
      if (text.empty() || !util::contains(text, needle)) continue;
      const std::optional<Origin> own = each.source->origin(record, file);
      if (!own && !opening) opening = read_origin(*each.source, file);
      const Origin& named = own ? *own : *opening;
      texts.push_back({std::move(text), named.session, named.cwd});
    }
  };
  const std::uint64_t start = reader.offset();
  bool has_more = true;
  do {
    has_more = TRY(reader.next(needle, visit)) && reader.offset() < reader.size();
  } while (has_more && reader.offset() - start < byte_limit);
  const TranscriptCursor cursor{reader.offset(), TRY(reader.fingerprint(reader.offset()))};
  return TranscriptRead{std::move(texts), cursor, !has_more};
}

Result<> JsonLinesSource::read_acts(const fs::path& file, ActCursor& cursor, const ActVisitor& visit,
                                    std::uint64_t byte_limit) const {
  RecordReader reader = TRY(RecordReader::open(file));
  reader.seek(cursor.position.offset);
  ActSink sink(cursor, visit);
  const RecordReader::Visitor read = [&](Record::Value record) { offer_record(record, file, cursor, sink); };
  const RecordReader::Visitor read_own = [&](Record::Value record) {
    read(record);
    const auto notices = [&](const NamedSource& each) {
      return each.source->may_rewind(record, cursor.rewinds.recent);
    };
    if (std::ranges::any_of(all_sources(), notices) && reader.offset() >= cursor.rewinds.surveyed)
      cursor.rewinds.needs_survey = true;
  };
  bool has_more = true;
  while (has_more && !cursor.is_subagent && reader.offset() - cursor.position.offset < byte_limit) {
    skip_abandoned(reader, cursor.rewinds);
    const bool is_first = reader.offset() == 0;
    has_more = TRY(reader.next("", read_own));
    if (is_first && reader.offset() > 0) TRY(read_inherited(file, read));
  }
  if (cursor.is_subagent) reader.seek(reader.size());
  const auto owner = std::ranges::find(all_sources(), cursor.client, &NamedSource::client);
  if (!has_more && owner != all_sources().end()) owner->source->finish_records(sink);
  cursor.position = {reader.offset(), TRY(reader.fingerprint(reader.offset()))};
  return {};
}

bool JsonLinesSource::is_continued(const fs::path& file, TranscriptCursor position) const {
  const auto reader = RecordReader::open(file);
  return reader && position.offset <= reader->size() &&
         reader->fingerprint(position.offset) == position.fingerprint;
}

Result<Rewinds> JsonLinesSource::survey_rewinds(const fs::path& file) const {
  RecordReader reader = TRY(RecordReader::open(file));
  std::vector<ByteRange> abandoned = TRY(find_abandoned(reader));
  return Rewinds{std::move(abandoned), reader.offset()};
}

void TurnTree::open(std::uint64_t offset, size_t follows) {
  assert(follows <= latest());
  m_turns.push_back({offset, follows});
}

std::vector<ByteRange> TurnTree::abandoned() const {
  std::vector<ByteRange> ranges;
  for (size_t turn = latest(); turn > 0; turn = before(turn)) {
    if (before(turn) + 1 < turn) ranges.push_back({m_turns[before(turn) + 1].offset, m_turns[turn].offset});
  }
  std::ranges::reverse(ranges);
  return ranges;
}

}  // namespace bellek::clients
