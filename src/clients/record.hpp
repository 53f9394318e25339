#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "util/result.hpp"

namespace bellek::clients {

// One JSON object that a client wrote, parsed in place and without recursion. It holds the members
// of nested objects; what lies in arrays is checked and passed over.
class Record {
 public:
  // Overwrites `json`, which must outlive the record. A failure's message never quotes it.
  static Result<Record> parse(std::string& json);

  // The string at a path of keys, as valid UTF-8. Empty if it is absent or null, and
  // Fault::invalid if it has another type.
  Result<std::string> text(std::initializer_list<std::string_view> keys) const;

 private:
  class Collector;
  enum class Type : std::uint8_t { object, string, null, other };

  struct Field {
    size_t parent;  // an index in m_fields
    std::string_view key;
    Type type;
    std::string_view text;
  };

  std::vector<Field> m_fields;  // the root first
};

}  // namespace bellek::clients
