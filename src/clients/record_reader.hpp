#pragma once

#include <cstdint>
#include <functional>

#include "clients/record.hpp"
#include "util/files.hpp"

namespace bellek::clients {

// Reads a file of JSON Lines, which a client may still be writing, in bounded memory. It sees the
// file at the size that it had when opened.
class RecordReader {
 public:
  using Visitor = std::function<void(Record::Value)>;

  static Result<RecordReader> open(const fs::path& file);

  const fs::path& path() const { return m_path; }
  std::uint64_t size() const { return m_size; }
  // Where the next line starts, or a place inside one that is too long to read.
  std::uint64_t offset() const { return m_offset; }
  void seek(std::uint64_t offset);
  // Tells whether the bytes before `offset` are still the same, by their first and last pages.
  Result<std::uint64_t> fingerprint(std::uint64_t offset) const;

  // Passes one line, and visits its record if it is valid and one of its strings may contain
  // `needle`. False at the end, which an unfinished last line is too.
  Result<bool> next(std::string_view needle, const Visitor& visit);

 private:
  RecordReader(fs::path path, util::File file, std::uint64_t size);

  std::string_view unread() const { return std::string_view(m_buffer).substr(m_start); }
  void pass(size_t bytes);
  Result<bool> fill();
  Result<> append_bytes(std::string& bytes, std::uint64_t offset, size_t count) const;

  fs::path m_path;
  util::File m_file;
  std::uint64_t m_size;
  std::uint64_t m_offset = 0;
  std::string m_buffer;
  size_t m_start = 0;  // the place in m_buffer of the byte at m_offset
};

}  // namespace bellek::clients
