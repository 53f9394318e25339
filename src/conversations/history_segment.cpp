#include "conversations/history_segment.hpp"

#include "conversations/turn_text.hpp"
#include "util/hash.hpp"

namespace bellek::conversations {

std::uint64_t TurnChunk::key() const {
  return util::hash(entries, util::hash(fmt::format("{} {} {} {}", source, place, turn, time)));
}

void HistorySegment::write(std::span<const TurnChunk> chunks, util::SectionWriter& writer) {
  const auto narrow = [](size_t value) { return static_cast<std::uint32_t>(value); };
  std::vector<Record> records;
  std::string text;
  search::TextIndexBuilder index;
  for (const TurnChunk& chunk : chunks) {
    // The person's words come first, and the agent answers in their language.
    const search::Language language = search::guess_language(chunk.entries);
    for (const std::string_view passage : passages_of(chunk.entries))
      index.add_chunk(narrow(records.size()), passage, language);
    records.push_back({chunk.source, text.size(), chunk.place, chunk.turn, narrow(chunk.time.size()),
                       narrow(chunk.entries.size())});
    text.append(chunk.time).append(chunk.entries);
  }
  writer.add(records);
  writer.add(text);
  index.write(writer);
}

HistorySegment::HistorySegment(util::Segments::Segment segment) : m_block(std::move(segment.block)) {
  util::SectionReader& reader = segment.payload;
  m_records = reader.next<Record>();
  m_text = reader.next_text();
  m_index = search::TextIndex(reader);
}

TurnChunk HistorySegment::copy(const Record& record) const {
  return {record.source, record.place, record.turn, std::string(time(record)), std::string(entries(record))};
}

}  // namespace bellek::conversations
