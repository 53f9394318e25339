#include "conversations/history_segment.hpp"

#include "conversations/turn_text.hpp"

namespace bellek::conversations {

std::string HistorySegment::build(std::span<const Stretch> stretches) {
  const auto narrow = [](size_t value) { return static_cast<std::uint32_t>(value); };
  std::vector<Record> records;
  std::string text;
  search::TextIndexBuilder index;
  for (const Stretch& stretch : stretches) {
    // The person's words come first, and the agent answers in their language.
    const search::Language language = search::guess_language(stretch.entries);
    for (const std::string_view passage : passages_of(stretch.entries))
      index.add_chunk(narrow(records.size()), passage, language);
    records.push_back({stretch.source, stretch.place, stretch.turn, narrow(text.size()),
                       narrow(stretch.time.size()), narrow(stretch.entries.size())});
    text.append(stretch.time).append(stretch.entries);
  }
  util::SectionWriter writer;
  writer.add(records);
  writer.add(text);
  index.write(writer);
  return writer.take();
}

HistorySegment::HistorySegment(util::CacheBytes block) : m_block(std::move(block)) {
  util::SectionReader reader(m_block.bytes);
  m_records = reader.next<Record>();
  m_text = reader.next_text();
  m_index = search::TextIndex(reader);
}

Stretch HistorySegment::copy(const Record& record) const {
  return {record.source, record.place, record.turn, std::string(time(record)), std::string(entries(record))};
}

}  // namespace bellek::conversations
