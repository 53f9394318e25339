#include "clients/record_reader.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "util/hash.hpp"
#include "util/text.hpp"

namespace bellek::clients {
namespace {

constexpr size_t k_chunk_size = size_t{64} << 10U;
constexpr size_t k_page_size = 4096;
// Far more than a model can say at once. Longer lines hold images or a tool's output.
constexpr size_t k_line_limit = size_t{8} << 20U;

// Several times faster than find(), which stops at every copy of the first character.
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

// Lets nearly every line go unparsed.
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

}  // namespace

RecordReader::RecordReader(fs::path path, util::File file, std::uint64_t size)
    : m_path(std::move(path)), m_file(std::move(file)), m_size(size) {}

Result<RecordReader> RecordReader::open(const fs::path& file) {
  auto [opened, size] = TRY(util::RegularFile::open(file));
  return RecordReader(file, std::move(opened), size);
}

void RecordReader::seek(std::uint64_t offset) {
  m_offset = std::min(offset, m_size);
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

void RecordReader::pass(size_t bytes) {
  m_start += bytes;
  m_offset += bytes;
}

// False if there is no more.
Result<bool> RecordReader::fill() {
  m_buffer.erase(0, std::exchange(m_start, 0));
  const size_t held = m_buffer.size();
  const std::uint64_t from = m_offset + held;
  TRY(append_bytes(m_buffer, from, std::min<std::uint64_t>(m_size - from, k_chunk_size)));
  return m_buffer.size() > held;
}

Result<> RecordReader::append_bytes(std::string& bytes, std::uint64_t offset, size_t count) const {
  const size_t held = bytes.size();
  bytes.resize(held + count);
  const ssize_t got = pread(m_file.descriptor(), &bytes[held], count, static_cast<off_t>(offset));
  if (got < 0) return util::fail_with_errno("read", m_path);
  bytes.resize(held + static_cast<size_t>(got));
  return {};
}

}  // namespace bellek::clients
