#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "util/result.hpp"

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
    std::vector<Value> items() const;    // of an array
    std::vector<Value> members() const;  // of an object
    std::string key() const;             // of a member; valid UTF-8
    std::string text() const;            // valid UTF-8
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

}  // namespace bellek::clients
