#include "clients/record.hpp"

#include <fmt/ranges.h>
#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>

#include <algorithm>
#include <charconv>

#include "util/text.hpp"

namespace bellek::clients {
namespace {

constexpr size_t k_escape_size = 6;  // \uXXXX

enum class Surrogate : std::uint8_t { none, high, low };

Surrogate surrogate_at(std::string_view json, size_t at) {
  if (at + k_escape_size > json.size() || json[at] != '\\' || json[at + 1] != 'u') return Surrogate::none;
  unsigned unit = 0;
  std::from_chars(&json[at + 2], &json[at] + k_escape_size, unit, 16);
  if (unit < 0xD800 || unit > 0xDFFF) return Surrogate::none;
  return unit < 0xDC00 ? Surrogate::high : Surrogate::low;
}

// JavaScript clients cut strings between the halves of an emoji, and the parser would refuse the
// whole record for it.
void replace_lone_surrogates(std::string& json) {
  for (size_t at = json.find('\\'); at != std::string::npos; at = json.find('\\', at + 2)) {
    const Surrogate first = surrogate_at(json, at);
    if (first == Surrogate::high && surrogate_at(json, at + k_escape_size) == Surrogate::low) {
      at += k_escape_size;
    } else if (first != Surrogate::none) {
      json.replace(at, k_escape_size, "\\ufffd");
    }
  }
}

std::string valid_utf8(std::string_view text) {
  std::string valid;
  for (size_t bad = 0; (bad = util::find_invalid_utf8(text)) != std::string_view::npos;) {
    valid.append(text.substr(0, bad)).append("\uFFFD");
    text.remove_prefix(bad + 1);
  }
  valid.append(text);
  return valid;
}

}  // namespace

// RapidJSON's own tree is not used: in its last release it does not compile with Clang 19 or GCC 14.
class Record::Collector : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, Collector> {
 public:
  explicit Collector(std::vector<Field>& fields) : m_fields(&fields) {}

  // NOLINTBEGIN(readability-identifier-naming): RapidJSON chooses these names
  bool Key(const char* text, rapidjson::SizeType size, bool /*copy*/) {
    m_key = {text, size};
    return true;
  }
  bool String(const char* text, rapidjson::SizeType size, bool /*copy*/) {
    return add(Type::string, {text, size});
  }
  bool Null() { return add(Type::null); }
  bool Default() { return add(Type::other); }
  bool StartObject() {
    add(Type::object);
    if (m_open_arrays == 0) m_parent = m_fields->size() - 1;
    return true;
  }
  bool EndObject(rapidjson::SizeType /*count*/) {
    if (m_open_arrays == 0) m_parent = (*m_fields)[m_parent].parent;
    return true;
  }
  bool StartArray() {
    add(Type::other);
    ++m_open_arrays;
    return true;
  }
  bool EndArray(rapidjson::SizeType /*count*/) {
    --m_open_arrays;
    return true;
  }
  // NOLINTEND(readability-identifier-naming)

 private:
  bool add(Type type, std::string_view text = {}) {
    if (m_open_arrays == 0) m_fields->push_back({m_parent, m_key, type, text});
    return true;
  }

  std::vector<Field>* m_fields;
  size_t m_parent = std::string::npos;
  std::string_view m_key;
  size_t m_open_arrays = 0;
};

Result<Record> Record::parse(std::string& json) {
  replace_lone_surrogates(json);
  Record record;
  Collector collector(record.m_fields);
  rapidjson::InsituStringStream stream(json.data());
  constexpr unsigned flags = rapidjson::kParseInsituFlag | rapidjson::kParseIterativeFlag;
  if (const auto result = rapidjson::Reader().Parse<flags>(stream, collector); result.IsError()) {
    return fail(Fault::invalid, "the client sent broken JSON (byte {} of {}): {}", result.Offset(),
                json.size(), rapidjson::GetParseError_En(result.Code()));
  }
  if (record.m_fields.empty() || record.m_fields[0].type != Type::object) {
    return fail(Fault::invalid, "the client sent JSON that is not an object");
  }
  return record;
}

Result<std::string> Record::text(std::initializer_list<std::string_view> keys) const {
  const auto wrong_type = [&] {
    return fail(Fault::invalid, "the client sent a {} that is not text", fmt::join(keys, "."));
  };
  auto field = m_fields.begin();
  for (const std::string_view key : keys) {
    if (field->type != Type::object) return wrong_type();
    const auto parent = static_cast<size_t>(field - m_fields.begin());
    field = std::find_if(field, m_fields.end(), [&](auto& f) { return f.parent == parent && f.key == key; });
    if (field == m_fields.end() || field->type == Type::null) return std::string();
  }
  if (field->type != Type::string) return wrong_type();
  return valid_utf8(field->text);
}

}  // namespace bellek::clients
