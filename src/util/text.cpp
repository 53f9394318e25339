#include "util/text.hpp"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

#include "util/byte_order_mark.hpp"

namespace bellek::util {
namespace {

constexpr std::string_view k_space = " \t\r\n\f\v";
constexpr char32_t k_replacement = 0xFFFD;

bool is_continuation(char byte) {
  return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U;
}

// C0 and C1 codes drive a terminal; bidirectional overrides make text read other than it is; tag
// characters spell words that a model reads and a person cannot see.
bool is_control(char32_t c) {
  return (c < 0x20 && c != '\t' && c != '\n') || (c >= 0x7F && c < 0xA0) || (c >= 0x202A && c <= 0x202E) ||
         (c >= 0x2066 && c <= 0x2069) || (c >= 0xE0000 && c <= 0xE007F);
}

}  // namespace

std::string_view trim(std::string_view text) {
  const size_t first = text.find_first_not_of(k_space);
  if (first == std::string_view::npos) return text.substr(text.size());
  return text.substr(first, text.find_last_not_of(k_space) - first + 1);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (size_t end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

std::vector<std::string_view> lines(std::string_view text) {
  auto parts = split(text, '\n');
  if (parts.back().empty()) parts.pop_back();
  for (auto& line : parts) {
    if (line.ends_with('\r')) line.remove_suffix(1);
  }
  return parts;
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  result.reserve(text.size());
  for (size_t at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

size_t line_number(std::string_view text, size_t offset) {
  return 1 + static_cast<size_t>(std::ranges::count(text.substr(0, offset), '\n'));
}

std::string line_end_of(std::string_view text) {
  return contains(text, "\r\n") ? "\r\n" : "\n";
}

std::string with_plain_line_ends(std::string text) {
  text.erase(0, byte_order_mark_of(text).size());
  if (contains(text, "\r")) text = replace_all(replace_all(text, "\r\n", "\n"), "\r", "\n");
  return text;
}

std::string with_line_ends_of(std::string_view model, std::string_view text) {
  return replace_all(text, "\n", line_end_of(model));
}

std::string ascii_lower(std::string_view text) {
  std::string result(text);
  for (char& c : result) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return result;
}

std::string one_line(std::string_view text) {
  std::string result;
  for (const char c : trim(text)) {
    if (k_space.find(c) == std::string_view::npos) {
      result += c;
    } else if (result.back() != ' ') {
      result += ' ';
    }
  }
  return result;
}

std::string counted(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string shell_quote(std::string_view word) {
  constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.,:@/";
  if (!word.empty() && word.find_first_not_of(plain) == std::string_view::npos) return std::string(word);
  return "'" + replace_all(word, "'", R"('\'')") + "'";
}

CodePoint decode(std::string_view text) {
  const auto first = static_cast<unsigned char>(text.front());
  if (first < 0x80) return {first, 1};
  utf8proc_int32_t value = 0;
  const auto size = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                     static_cast<utf8proc_ssize_t>(text.size()), &value);
  if (size < 1) return {k_replacement, 1};
  return {static_cast<char32_t>(value), static_cast<size_t>(size)};
}

void append_utf8(std::string& text, char32_t value) {
  std::array<utf8proc_uint8_t, 4> bytes{};
  const auto size = utf8proc_encode_char(static_cast<utf8proc_int32_t>(value), bytes.data());
  text.append(reinterpret_cast<const char*>(bytes.data()), static_cast<size_t>(size));
}

size_t find_invalid_utf8(std::string_view text) {
  for (size_t at = 0; at < text.size();) {
    std::uint64_t eight = ~std::uint64_t{0};
    if (text.size() - at >= sizeof eight) std::memcpy(&eight, &text[at], sizeof eight);
    if ((eight & 0x8080'8080'8080'8080U) == 0) {  // all ASCII
      at += sizeof eight;
      continue;
    }
    const auto [value, size] = decode(text.substr(at));
    if (value == k_replacement && size == 1) return at;
    at += size;
  }
  return std::string_view::npos;
}

std::string valid_utf8(std::string_view text) {
  std::string valid;
  for (size_t bad = 0; (bad = find_invalid_utf8(text)) != std::string_view::npos;) {
    valid.append(text.substr(0, bad)).append("\uFFFD");
    text.remove_prefix(bad + 1);
  }
  valid.append(text);
  return valid;
}

std::string_view head(std::string_view text, size_t bytes) {
  if (text.size() <= bytes) return text;
  while (bytes > 0 && is_continuation(text[bytes])) --bytes;
  return text.substr(0, bytes);
}

std::string_view tail(std::string_view text, size_t bytes) {
  if (text.size() <= bytes) return text;
  size_t start = text.size() - bytes;
  while (start < text.size() && is_continuation(text[start])) ++start;
  return text.substr(start);
}

std::string shorten(std::string_view text, size_t bytes) {
  constexpr std::string_view ellipsis = "…";
  if (text.size() <= bytes) return std::string(text);
  if (bytes < ellipsis.size()) return {};
  auto kept = head(text, bytes - ellipsis.size());
  const size_t space = kept.find_last_of(k_space);
  if (space != std::string_view::npos && space > kept.size() / 2) kept = kept.substr(0, space);
  return std::string(kept).append(ellipsis);
}

bool is_printable(std::string_view text) {
  const auto is_plain = [](char byte) { return (byte >= ' ' && byte <= '~') || byte == '\n'; };
  while (true) {
    text = {std::ranges::find_if_not(text, is_plain), text.end()};
    if (text.empty()) return true;
    const auto [value, size] = decode(text);
    if (is_control(value) || (value == k_replacement && size == 1)) return false;
    text.remove_prefix(size);
  }
}

std::string printable(std::string_view text) {
  std::string result;
  result.reserve(text.size());
  while (!text.empty()) {
    if (text.starts_with("\x1b[")) {  // a colour or a cursor movement goes whole
      text.remove_prefix(std::min(text.find_first_not_of("0123456789;?", 2), text.size() - 1) + 1);
      continue;
    }
    const auto plain = static_cast<size_t>(
        std::ranges::find_if_not(text, [](char byte) { return byte >= ' ' && byte <= '~'; }) - text.begin());
    result.append(text.substr(0, plain));
    text.remove_prefix(plain);
    if (plain > 0) continue;
    const auto [value, size] = decode(text);
    if (!is_control(value)) append_utf8(result, value);
    text.remove_prefix(size);
  }
  return result;
}

bool is_listed(std::string_view word, std::string_view words) {
  if (word.empty()) return false;
  for (size_t at = words.find(word); at != std::string_view::npos; at = words.find(word, at + 1)) {
    const size_t end = at + word.size();
    if ((at == 0 || words[at - 1] == ' ') && (end == words.size() || words[end] == ' ')) return true;
  }
  return false;
}

}  // namespace bellek::util
