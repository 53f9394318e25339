#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "util/result.hpp"

namespace bellek::util {

// A JSON value and where it lies in its text, as byte offsets.
struct JsonNode {
  enum class Kind : std::uint8_t { object, array, string, literal };

  Kind kind = Kind::literal;
  std::string key;   // in an object
  std::string text;  // a string's value, or a number, true, false or null as written
  std::vector<JsonNode> items;

  size_t lead = 0;   // of the white space and comments before it
  size_t start = 0;  // of its key if it has one
  size_t value_start = 0;
  size_t end = 0;
  std::optional<size_t> comma;  // the one that follows it

  // An object's member; of several with one key the last, as in JavaScript. Null if there is none.
  const JsonNode* member(std::string_view name) const;
  // For reading leniently: a member, or a node with no text and no items if there is none.
  const JsonNode& operator[](std::string_view name) const;
  // An object's members; none for any other value.
  std::span<const JsonNode> members() const;
  // An array's items. A string or an object counts as a list of itself.
  std::span<const JsonNode> as_list() const;
  // A member's text, or nothing.
  std::string_view text_of(std::string_view name) const;
};

// What JSON a text uses, or a client takes, beyond the standard.
struct JsonExtensions {
  bool comments = false;
  bool trailing_commas = false;
  bool byte_order_mark = false;
};

struct JsonTree {
  std::optional<JsonNode> root;  // none if the text holds only white space and comments
  JsonExtensions extensions;
};

inline constexpr std::string_view k_json_space = " \t\r\n";

// Takes all of JsonExtensions. A failure's message is "line N: cause".
Result<JsonTree> parse_json_tree(std::string_view text);

// White space and comments.
struct Filler {
  size_t end;
  bool has_comment = false;
  bool last_is_line_comment = false;  // so what follows it must not be pulled onto its line
};
Filler skip_filler(std::string_view text, size_t at);

// Replaces each `\uXXXX` escape that is half of a surrogate pair with U+FFFD. JavaScript programs cut strings
// between the halves of an emoji, and a JSON parser would refuse the whole record for it.
void replace_lone_surrogates(std::string& json);

}  // namespace bellek::util
