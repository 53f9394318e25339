#pragma once

#include "search/text_index.hpp"
#include "util/cache_file.hpp"

namespace bellek::conversations {

// A turn, or a part of a long one: what the history ranks.
struct Stretch {
  std::uint32_t source = 0;  // its transcript
  std::uint32_t place = 0;   // among that transcript's stretches, from 0
  std::uint32_t turn = 0;
  std::string time;
  std::string entries;  // see turn_text.hpp
};

// Stretches with their index, read in place from a block whose checksum has been verified.
class HistorySegment {
 public:
  struct Record {
    std::uint32_t source;
    std::uint32_t place;
    std::uint32_t turn;
    std::uint32_t begin;  // in the text: its time, then its entries
    std::uint32_t time_size;
    std::uint32_t entries_size;
  };

  static std::string build(std::span<const Stretch> stretches);
  explicit HistorySegment(util::CacheBytes block);

  std::span<const Record> records() const { return m_records; }
  std::string_view time(const Record& record) const { return m_text.substr(record.begin, record.time_size); }
  std::string_view entries(const Record& record) const {
    return m_text.substr(record.begin + record.time_size, record.entries_size);
  }
  Stretch copy(const Record& record) const;
  size_t text_size() const { return m_text.size(); }
  // Its documents are the records, and its chunks their passages.
  const search::TextIndex& index() const { return m_index; }

 private:
  util::CacheBytes m_block;
  std::span<const Record> m_records;
  std::string_view m_text;
  search::TextIndex m_index;
};

}  // namespace bellek::conversations
