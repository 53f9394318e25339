#pragma once

#include "search/text_index.hpp"
#include "util/segments.hpp"

namespace bellek::conversations {

// A turn, or a part of a long one: what the history ranks.
struct TurnChunk {
  std::uint64_t source = 0;  // the key of its transcript
  std::uint32_t place = 0;   // among that transcript's chunks, from 0
  std::uint32_t turn = 0;
  std::string time;
  std::string entries;  // see turn_text.hpp

  // A hash of all the fields.
  std::uint64_t key() const;
};

// Chunks of turns with their search index, read in place from the payload of a util::Segments::Segment.
class HistorySegment {
 public:
  struct Record {
    std::uint64_t source;
    std::uint64_t begin;  // in the text: its time, then its entries
    std::uint32_t place;
    std::uint32_t turn;
    std::uint32_t time_size;
    std::uint32_t entries_size;
  };

  static void write(std::span<const TurnChunk> chunks, util::SectionWriter& writer);
  explicit HistorySegment(util::Segments::Segment segment);

  std::span<const Record> records() const { return m_records; }
  std::string_view time(const Record& record) const { return m_text.substr(record.begin, record.time_size); }
  std::string_view entries(const Record& record) const {
    return m_text.substr(record.begin + record.time_size, record.entries_size);
  }
  TurnChunk copy(const Record& record) const;
  // Its documents are the records, each cut into its passages.
  const search::TextIndex& index() const { return m_index; }

 private:
  util::CacheBytes m_block;
  std::span<const Record> m_records;
  std::string_view m_text;
  search::TextIndex m_index;
};

}  // namespace bellek::conversations
