#pragma once

#include "clients/shared/json_text.hpp"
#include "util/toml.hpp"

namespace bellek::clients {

// Keys from the root down, none of which needs quotes.
using TomlPath = std::vector<std::string>;

// A person's TOML settings, edited by whole lines so that every other byte stays. Each edit is parsed
// again, and refused if it changed anything but its table. erase_table() undoes append_table() exactly.
class TomlText {
 public:
  // A missing file is empty. The messages of this class name the file.
  static Result<TomlText> read(const fs::path& file);

  const std::string& text() const { return m_text; }
  toml::node_view<const toml::node> find(const TomlPath& path) const;

  // `members` holds strings and lists of strings, which JSON and TOML spell alike.
  Result<> append_table(const TomlPath& table, const JsonValue::Members& members);
  // The key must exist.
  Result<> replace(const TomlPath& table, const std::string& key, const std::string& value);
  // The table must exist. Those below it go too.
  Result<> erase_table(const TomlPath& table);

 private:
  TomlText() = default;

  Result<> reparse(std::string text, const TomlPath& edited);

  fs::path m_file;
  std::string m_text;
  toml::table m_root;
};

}  // namespace bellek::clients
