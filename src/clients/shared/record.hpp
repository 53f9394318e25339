#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "util/files.hpp"

namespace bellek::clients {

// One JSON object that a client wrote, parsed in place and without recursion. To bound its memory,
// the items of arrays are checked and passed over once it holds some thousands of values.
class Record {
  enum class Type : std::uint8_t { object, array, string, null, yes, integer, other };

  // The fields inside an object or array follow it directly.
  struct Field {
    std::string_view key;
    Type type;
    std::string_view text;
    std::uint32_t size = 1;  // in fields, itself included
    std::int64_t integer = 0;
  };

 public:
  // A part of a record, for formats that may change: what is absent or of another type reads as
  // empty. The record must outlive it.
  class Value {
   public:
    Value() = default;

    Value operator[](std::string_view key) const;
    std::vector<Value> items() const { return children(Type::array); }
    std::vector<Value> members() const { return children(Type::object); }
    std::string key() const;   // of a member; valid UTF-8
    std::string text() const;  // valid UTF-8
    std::int64_t large_integer() const { return has_type(Type::integer) ? m_field->integer : 0; }
    int integer() const {
      return std::in_range<int>(large_integer()) ? static_cast<int>(large_integer()) : 0;
    }
    bool exists() const { return m_field != nullptr && !has_type(Type::null); }
    bool is_null() const { return has_type(Type::null); }
    bool is(std::string_view text) const { return has_type(Type::string) && m_field->text == text; }
    bool is_true() const { return has_type(Type::yes); }

   private:
    friend Record;
    explicit Value(const Field* field) : m_field(field) {}
    bool has_type(Type type) const { return m_field != nullptr && m_field->type == type; }
    std::vector<Value> children(Type type) const;

    const Field* m_field = nullptr;  // null if absent
  };

  // Overwrites `json`, which must outlive the record. A failure's message never quotes it.
  static Result<Record> parse(std::string& json);

  Value root() const { return Value(m_fields.data()); }
  // The string at a path of keys, as valid UTF-8. Empty if it is absent or null, and
  // Fault::invalid if it has another type.
  Result<std::string> text(std::initializer_list<std::string_view> keys) const;

 private:
  class Collector;

  std::vector<Field> m_fields;  // the root first
};

// The text of a message's content, which is either a string or a list of parts that each hold a "text". If
// `is_wanted` is given, only the parts that it accepts count.
std::string join_texts(Record::Value content, bool (*is_wanted)(Record::Value part) = nullptr);

// Reads a file of JSON Lines, which a client may still be writing, in bounded memory. It sees the
// file at the size that it had when opened.
class RecordReader {
 public:
  using Visitor = std::function<void(Record::Value)>;

  static Result<RecordReader> open(const fs::path& file);

  std::uint64_t size() const { return m_file.size; }
  // Where the next line starts, or a place inside one that is too long to read.
  std::uint64_t offset() const { return m_offset; }
  void seek(std::uint64_t offset);
  // Tells whether the bytes before `offset` are still the same, by their first and last pages.
  Result<std::uint64_t> fingerprint(std::uint64_t offset) const;

  // Passes one line, and visits its record if it is valid and one of its strings may contain
  // `needle`. False at the end, which an unfinished last line is too.
  Result<bool> next(std::string_view needle, const Visitor& visit);
  // Visits every record from here to the end. During a visit, offset() is where that record starts.
  Result<> read_to_end(const Visitor& visit);

 private:
  RecordReader(fs::path path, util::RegularFile file) : m_path(std::move(path)), m_file(std::move(file)) {}

  std::string_view unread() const { return std::string_view(m_buffer).substr(m_start); }
  void pass(size_t bytes);
  Result<bool> fill();
  Result<> append_bytes(std::string& bytes, std::uint64_t offset, size_t count) const;

  fs::path m_path;
  util::RegularFile m_file;
  std::uint64_t m_offset = 0;
  std::string m_buffer;
  size_t m_start = 0;  // the place in m_buffer of the byte at m_offset
};

// What one record says to a question about its conversation. It is empty if the record does not bear on it.
using Answer = std::optional<bool>;
using Question = Answer (*)(Record::Value record);

// Asks the records of a file of JSON Lines from the last one backwards, and returns the first answer. It is
// false if the last 8 MB give none.
bool latest_answer(const fs::path& file, Question question);

}  // namespace bellek::clients
