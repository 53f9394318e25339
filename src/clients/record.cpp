#include "clients/record.hpp"

#include <fmt/ranges.h>
#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>

#include "util/json_tree.hpp"
#include "util/text.hpp"

namespace bellek::clients {
namespace {

constexpr size_t k_item_limit = 16384;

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
  bool Bool(bool value) { return add(value ? Type::yes : Type::other); }
  bool Int(int value) { return Int64(value); }
  bool Uint(unsigned value) { return Int64(value); }
  bool Int64(std::int64_t value) { return add(Type::integer, {}, value); }
  bool Uint64(std::uint64_t value) {
    return std::in_range<std::int64_t>(value) ? Int64(static_cast<std::int64_t>(value)) : Default();
  }
  bool Default() { return add(Type::other); }
  bool StartObject() { return open(Type::object); }
  bool StartArray() { return open(Type::array); }
  bool EndObject(rapidjson::SizeType /*count*/) { return close(); }
  bool EndArray(rapidjson::SizeType /*count*/) { return close(); }
  // NOLINTEND(readability-identifier-naming)

 private:
  bool is_passing_over() const {
    return m_passed_over > 0 ||
           (m_fields->size() >= k_item_limit && (*m_fields)[m_open.back()].type == Type::array);
  }

  bool add(Type type, std::string_view text = {}, std::int64_t integer = 0) {
    if (!is_passing_over()) m_fields->push_back({m_key, type, text, 1, integer});
    return true;
  }

  bool open(Type type) {
    if (is_passing_over()) {
      ++m_passed_over;
    } else {
      m_open.push_back(m_fields->size());
      m_fields->push_back({m_key, type});
    }
    return true;
  }

  bool close() {
    if (m_passed_over > 0) {
      --m_passed_over;
    } else {
      (*m_fields)[m_open.back()].size = static_cast<std::uint32_t>(m_fields->size() - m_open.back());
      m_open.pop_back();
    }
    return true;
  }

  std::vector<Field>* m_fields;
  std::vector<size_t> m_open;  // the objects and arrays around the next value, as indexes of fields
  size_t m_passed_over = 0;    // how many more are open, and not kept
  std::string_view m_key;
};

Record::Value Record::Value::operator[](std::string_view key) const {
  if (!has_type(Type::object)) return Value(nullptr);
  for (const Field* member = m_field + 1; member < m_field + m_field->size; member += member->size) {
    if (member->key == key) return Value(member);
  }
  return Value(nullptr);
}

std::vector<Record::Value> Record::Value::children(Type type) const {
  std::vector<Value> all;
  if (!has_type(type)) return all;
  for (const Field* item = m_field + 1; item < m_field + m_field->size; item += item->size) {
    all.push_back(Value(item));
  }
  return all;
}

std::vector<Record::Value> Record::Value::items() const {
  return children(Type::array);
}

std::vector<Record::Value> Record::Value::members() const {
  return children(Type::object);
}

std::string Record::Value::key() const {
  return m_field == nullptr ? "" : util::valid_utf8(m_field->key);
}

std::string Record::Value::text() const {
  return has_type(Type::string) ? util::valid_utf8(m_field->text) : "";
}

Result<Record> Record::parse(std::string& json) {
  util::replace_lone_surrogates(json);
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
  Value value = root();
  for (const std::string_view key : keys) {
    if (!value.has_type(Type::object)) return wrong_type();
    value = value[key];
    if (value.m_field == nullptr || value.has_type(Type::null)) return std::string();
  }
  if (!value.has_type(Type::string)) return wrong_type();
  return value.text();
}

}  // namespace bellek::clients
