#pragma once

#include <nlohmann/json.hpp>
#include <span>

#include "util/files.hpp"
#include "util/json_tree.hpp"

namespace bellek::clients {

using Json = nlohmann::ordered_json;

// Compact JSON; bytes that are not UTF-8 become U+FFFD.
std::string to_text(const Json& value);

// Keys from the root down; in an array, the index in decimal.
using JsonPath = std::vector<std::string>;

// A person's JSON settings, edited by splicing so that every other byte stays. New text follows the
// layout around it, and erase() is the exact inverse of append(). An edit invalidates all nodes.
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
  bool is_hollow(const JsonPath& path) const;

  // Adds to the end of the array at `list`, creating it and the objects above it as needed.
  Result<> append(const JsonPath& list, const Json& value);
  // Gives the object at `object` this member, in place if it has one of that key. Creates the
  // object, and those above it, as needed.
  Result<> set(const JsonPath& object, const std::string& key, const Json& value);
  // `path` must exist. Erasing the root leaves a blank text.
  Result<> erase(const JsonPath& path);

 private:
  JsonText() = default;

  Result<> make(const JsonPath& container, util::JsonNode::Kind kind);
  Result<> insert(const util::JsonNode& container, const std::string& label, const Json& value);
  Result<> become(std::string text);

  std::string m_text;
  util::JsonTree m_tree;
};

// The value at `path` in the first of `files` that sets it. Unreadable files set nothing.
struct Setting {
  fs::path file;
  util::JsonNode value;
};
std::optional<Setting> find_setting(const std::vector<fs::path>& files, const JsonPath& path);

}  // namespace bellek::clients
