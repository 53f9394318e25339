#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace bellek::util {

// Patterns as in .gitignore: the last one that matches decides.
class PathRules {
 public:
  void add(std::string_view folder, std::string_view pattern, bool value);
  void add_ignore_file(std::string_view folder, std::string_view text);
  // Takes the patterns that set or clear linguist-generated or linguist-vendored.
  void add_attributes_file(std::string_view folder, std::string_view text);
  // Nothing if no pattern matches.
  std::optional<bool> verdict(std::string_view path, bool is_folder) const;
  bool matches(std::string_view path, bool is_folder = false) const {
    return verdict(path, is_folder).value_or(false);
  }
  // A quick test, which is false only if neither the path nor any folder above it matches.
  bool may_match(std::string_view path) const;

 private:
  struct Entry {
    std::string folder;
    std::string glob;
    std::string literal;  // a part of the glob that any match holds
    bool only_folders;
    bool value;

    bool may_match(std::string_view path) const;
  };

  std::vector<Entry> m_entries;
};

}  // namespace bellek::util
