#pragma once

#include <span>

#include "util/files.hpp"
#include "util/json_tree.hpp"

namespace bellek::clients {

// A JSON value that is to be written, held as compact text. It spares the files that only write a few values
// the seconds that a JSON library takes to compile. Bytes that are not UTF-8 reparse U+FFFD.
class JsonValue {
 public:
  using Members = std::vector<std::pair<std::string, JsonValue>>;

  JsonValue(std::string_view string);
  JsonValue(const std::string& string) : JsonValue(std::string_view(string)) {}
  JsonValue(const char* string) : JsonValue(std::string_view(string)) {}
  JsonValue(bool value) : m_text(value ? "true" : "false") {}
  JsonValue(int value) : m_text(std::to_string(value)) {}
  static JsonValue array(std::span<const JsonValue> items);
  static JsonValue strings(const std::vector<std::string>& items);
  static JsonValue object(const Members& members);
  // Nothing unless `text` is a number in JSON.
  static std::optional<JsonValue> number(std::string_view text);

  const std::string& text() const { return m_text; }

 private:
  JsonValue() = default;

  std::string m_text;
};

// Keys from the root down; in an array, the index in decimal.
using JsonPath = std::vector<std::string>;

// A person's JSON settings, edited by splicing text so that every other byte stays.
//
// A JSON library would drop the person's comments and layout. This class keeps the text, and beside it a tree
// whose nodes know their offsets in the text. An edit inserts or cuts bytes at those offsets, and then parses
// the result again. So no edit can leave a text that is not JSON, and each edit invalidates all nodes.
//
// New text follows the layout around it: its indentation, its line ends, and whether items have lines of
// their own. erase() is the exact inverse of append(), which is what lets a removal restore every byte.
class JsonText {
 public:
  // The root must be an object, or the text blank. A failure's message is "line N: cause".
  static Result<JsonText> parse(std::string text);
  // A missing file is blank. A failure's message names the file.
  static Result<JsonText> read(const fs::path& file);

  const std::string& text() const { return m_text; }
  const util::JsonExtensions& extensions() const { return m_tree.extensions; }

  // Null if there is no such value.
  const util::JsonNode* find(const JsonPath& path) const;
  // The items of the object or array there, if any.
  std::span<const util::JsonNode> items(const JsonPath& path) const;
  // Whether there is an object or array with neither items nor comments.
  bool is_empty_container(const JsonPath& path) const;

  // Adds to the end of the array at `list`, creating it and the objects above it as needed.
  Result<> append(const JsonPath& list, const JsonValue& value);
  // Gives the object at `object` this member, in place if it has one of that key. Creates the
  // object, and those above it, as needed.
  Result<> set(const JsonPath& object, const std::string& key, const JsonValue& value);
  // `path` must exist. Erasing the root leaves a blank text.
  Result<> erase(const JsonPath& path);

 private:
  JsonText() = default;

  Result<> make(const JsonPath& container, util::JsonNode::Kind kind);
  Result<> insert(const util::JsonNode& container, const std::string& label, const JsonValue& value);
  Result<> reparse(std::string text);

  std::string m_text;
  util::JsonTree m_tree;
};

struct Setting {
  fs::path file;
  util::JsonNode value;
};
// The value at `path` in the first of `files` that sets it. Unreadable files set nothing.
std::optional<Setting> find_setting(const std::vector<fs::path>& files, const JsonPath& path);
// Every hook reads the settings, so this test spares it the parsing of a file that cannot matter.
bool mentions(const fs::path& file, std::string_view word);
// The items of the list at `path`, which must not be the root.
std::vector<std::string> strings_at(const fs::path& file, const JsonPath& path);
// Those of the items that are absolute paths, or begin with `~`.
std::vector<fs::path> folders_at(const fs::path& file, const JsonPath& path);

}  // namespace bellek::clients
