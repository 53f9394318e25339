#include "clients/shared/record.hpp"

#include <fmt/ranges.h>
#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>

#include <algorithm>
#include <cstring>

#include "util/hash.hpp"
#include "util/json_tree.hpp"
#include "util/text.hpp"

namespace bellek::clients {
namespace {

constexpr size_t k_item_limit = 16384;
constexpr size_t k_chunk_size = size_t{64} << 10U;
constexpr size_t k_page_size = 4096;
// This is far more than a model can say at once. Longer lines hold images or a tool's output.
constexpr size_t k_line_limit = size_t{8} << 20U;

// This is several times faster than find(), which stops at every copy of the first character.
size_t search(std::string_view text, std::string_view part) {
  const void* found = memmem(text.data(), text.size(), part.data(), part.size());
  return found == nullptr ? std::string_view::npos
                          : static_cast<size_t>(static_cast<const char*>(found) - text.data());
}

// Some writers spell `<` as \u003c.
bool escapes_plain_characters(std::string_view json) {
  constexpr std::string_view escape = "\\u00";
  for (size_t at = 0; (at = search(json, escape)) != std::string_view::npos;) {
    json.remove_prefix(at + escape.size());
    if (!json.empty() && json[0] >= '2' && json[0] <= '7') return true;
  }
  return false;
}

// A cheap test that lets nearly every line go unparsed.
bool may_contain(std::string_view json, std::string_view needle) {
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\' && c != '/'; };
  return needle.empty() || !std::ranges::all_of(needle, is_plain) ||
         search(json, needle) != std::string_view::npos || escapes_plain_characters(json);
}

bool is_escaped(std::string_view json, size_t at) {
  const size_t first_backslash = json.substr(0, at).find_last_not_of('\\') + 1;
  return (at - first_backslash) % 2 == 1;
}

// The object that ends a line, or nothing. A client that died while writing one record appends its
// next to the same line.
std::string_view last_object(std::string_view line) {
  size_t depth = 0;
  bool in_string = false;
  if (!line.ends_with('}') && !line.ends_with("}\r")) return {};
  for (size_t at = line.size(); at-- > 0;) {
    if (line[at] == '"' && !is_escaped(line, at)) in_string = !in_string;
    if (in_string) continue;
    if (line[at] == '}') ++depth;
    if (line[at] == '{' && --depth == 0) return line.substr(at);
  }
  return {};
}

bool visit_if_valid(std::string_view line, const RecordReader::Visitor& visit) {
  std::string json(
      line.substr(line.starts_with(util::k_byte_order_mark) ? util::k_byte_order_mark.size() : 0));
  const auto record = Record::parse(json);
  if (record) visit(record->root());
  return record.has_value();
}

Answer ask_line(std::string line, Question question) {
  const auto record = Record::parse(line);
  return record ? question(record->root()) : std::nullopt;
}

}  // namespace

// RapidJSON's own tree is not used: in its last release it does not compile with Clang 19 or GCC 14.
class Record::Collector : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, Collector> {
 public:
  explicit Collector(std::vector<Field>& fields) : m_fields(&fields) {}

  // NOLINTBEGIN(readability-identifier-naming,bugprone-derived-method-*): RapidJSON chooses these names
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
  // NOLINTEND(readability-identifier-naming,bugprone-derived-method-*)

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
  for (const Field* item = m_field + 1; item < m_field + m_field->size; item += item->size)
    all.push_back(Value(item));
  return all;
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
  if (record.m_fields.empty() || record.m_fields[0].type != Type::object)
    return fail(Fault::invalid, "the client sent JSON that is not an object");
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

std::string join_texts(Record::Value content, bool (*is_wanted)(Record::Value part)) {
  std::string joined = content.text();
  for (const Record::Value part : content.items()) {
    const std::string text = is_wanted == nullptr || is_wanted(part) ? part["text"].text() : "";
    if (!text.empty()) joined.append(joined.empty() ? "" : "\n").append(text);
  }
  return joined;
}

Result<RecordReader> RecordReader::open(const fs::path& file) {
  return RecordReader(file, TRY(util::RegularFile::open(file)));
}

void RecordReader::seek(std::uint64_t offset) {
  m_offset = std::min(offset, size());
  m_buffer.clear();
  m_start = 0;
}

Result<std::uint64_t> RecordReader::fingerprint(std::uint64_t offset) const {
  const size_t count = std::min<std::uint64_t>(offset, k_page_size);
  std::string bytes;
  TRY(append_bytes(bytes, 0, count));
  TRY(append_bytes(bytes, offset - count, count));
  return util::hash(bytes, offset);
}

Result<bool> RecordReader::next(std::string_view needle, const Visitor& visit) {
  size_t searched = 0;
  size_t end = 0;
  while ((end = unread().find('\n', searched)) == std::string_view::npos) {
    searched = unread().size();
    if (searched >= k_line_limit) {
      pass(searched);  // the rest of it will read as an invalid line
      return true;
    }
    if (TRY(fill())) continue;
    if (visit_if_valid(unread(), visit)) pass(searched);
    return false;
  }
  const std::string_view line = unread().substr(0, end);
  if (may_contain(line, needle) && !visit_if_valid(line, visit)) visit_if_valid(last_object(line), visit);
  pass(end + 1);
  return true;
}

Result<> RecordReader::read_to_end(const Visitor& visit) {
  while (TRY(next("", visit))) {
  }
  return {};
}

void RecordReader::pass(size_t bytes) {
  m_start += bytes;
  m_offset += bytes;
}

// Reads a further chunk into the buffer, and is false if there is no more.
Result<bool> RecordReader::fill() {
  m_buffer.erase(0, std::exchange(m_start, 0));
  const size_t held = m_buffer.size();
  const std::uint64_t from = m_offset + held;
  TRY(append_bytes(m_buffer, from, std::min<std::uint64_t>(size() - from, k_chunk_size)));
  return m_buffer.size() > held;
}

Result<> RecordReader::append_bytes(std::string& bytes, std::uint64_t offset, size_t count) const {
  const size_t held = bytes.size();
  bytes.resize(held + count);
  const size_t got = TRY(m_file.file.read_at(offset, &bytes[held], count, m_path));
  bytes.resize(held + got);
  return {};
}

// The answer is nearly always in the last few lines, so the reads start small and double.
bool latest_answer(const fs::path& file, Question question) {
  constexpr std::uint64_t first_read = std::uint64_t{32} << 10U;
  constexpr std::uint64_t furthest = std::uint64_t{8} << 20U;
  const auto opened = util::RegularFile::open(file);
  if (!opened) return false;
  std::string text;
  std::uint64_t end = opened->size;
  for (std::uint64_t reach = first_read; end > 0 && reach <= furthest; reach *= 2) {
    const std::uint64_t start = opened->size - std::min<std::uint64_t>(reach, opened->size);
    text.insert(0, opened->read(start, end));
    end = start;
    // The first line of `text` may have begun earlier, so it waits for the next read.
    for (size_t at = 0; (at = text.rfind('\n')) != std::string::npos; text.resize(at)) {
      if (const Answer answer = ask_line(text.substr(at + 1), question)) return *answer;
    }
  }
  return ask_line(std::move(text), question).value_or(false);
}

}  // namespace bellek::clients
