#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace bellek::util {

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

// Whether `word` is one of `words`, which are separated by spaces.
bool is_listed(std::string_view word, std::string_view words);

std::string_view trim(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);
// Lines without their ends, LF or CRLF. A final line end starts no further line.
std::vector<std::string_view> lines(std::string_view text);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);
// The line, from 1, that holds an offset.
size_t line_number(std::string_view text, size_t offset);
// CRLF if the text has one, and otherwise LF.
std::string line_end_of(std::string_view text);
// With no byte order mark, and LF for every line end.
std::string with_plain_line_ends(std::string text);
// `text`, which has LF line ends, with CRLF ones if `model` has those.
std::string with_line_ends_of(std::string_view model, std::string_view text);
std::string ascii_lower(std::string_view text);
// Joins the words of `text` with single spaces.
std::string one_line(std::string_view text);
// "1 page", "2 pages".
std::string counted(size_t count, std::string_view noun);
// One word for a POSIX shell, quoted only if it needs to be.
std::string shell_quote(std::string_view word);

struct CodePoint {
  char32_t value;  // U+FFFD where the bytes are not UTF-8
  size_t size;     // in bytes, at least 1
};
// The first character of `text`, which must not be empty.
CodePoint decode(std::string_view text);
void append_utf8(std::string& text, char32_t value);
// The offset of the first byte that is not UTF-8, or npos.
size_t find_invalid_utf8(std::string_view text);
// With U+FFFD for each such byte.
std::string valid_utf8(std::string_view text);

// At most `bytes` from the start or the end, never cutting a character.
std::string_view head(std::string_view text, size_t bytes);
std::string_view tail(std::string_view text, size_t bytes);
// At most `bytes`, cut between words if possible and then marked with an ellipsis.
std::string shorten(std::string_view text, size_t bytes);
// Valid UTF-8 with no control characters but tab and line feed: safe for a terminal and for JSON.
std::string printable(std::string_view text);
bool is_printable(std::string_view text);

}  // namespace bellek::util
