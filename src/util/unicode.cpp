// The part of text.hpp that knows about UTF-8.
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cassert>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <memory>

#include "util/text.hpp"

namespace bellek::util {
namespace {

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

std::string normalised(std::string_view text, utf8proc_option_t form) {
  if (std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; })) return std::string(text);
  utf8proc_uint8_t* bytes = nullptr;
  const auto size = utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                 static_cast<utf8proc_ssize_t>(text.size()), &bytes, form);
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(bytes, std::free);
  return size < 0 ? std::string(text) : std::string(bytes, bytes + size);
}

}  // namespace

CodePoint decode(std::string_view text) {
  assert(!text.empty());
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

std::string composed(std::string_view text) {
  return normalised(text, UTF8PROC_COMPOSE);
}

std::vector<std::string> accent_forms(std::string_view text) {
  std::vector forms{std::string(text)};
  for (const auto form : {UTF8PROC_COMPOSE, UTF8PROC_DECOMPOSE}) {
    if (std::string other = normalised(text, form); std::ranges::count(forms, other) == 0)
      forms.push_back(std::move(other));
  }
  return forms;
}

std::string folded(std::string_view text) {
  const unsigned flags = UTF8PROC_CASEFOLD | UTF8PROC_DECOMPOSE | UTF8PROC_STRIPMARK;
  // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): the enum is one of flags
  const auto form = static_cast<utf8proc_option_t>(flags);
  return replace_all(normalised(ascii_lower(text), form), "ı", "i");
}

}  // namespace bellek::util
