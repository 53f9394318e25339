#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace bellek::map {

// Patterns as in .gitignore: the last one that matches decides.
class PathRules {
 public:
  void add(std::string_view folder, std::string_view pattern, bool value);
  void add_ignore_file(std::string_view folder, std::string_view text);
  // Takes the patterns that set or clear linguist-generated or linguist-vendored.
  void add_attributes_file(std::string_view folder, std::string_view text);
  bool matches(std::string_view path, bool is_folder = false) const;

 private:
  struct Entry {
    std::string folder;
    std::string glob;
    bool only_folders;
    bool value;
  };

  std::vector<Entry> m_entries;
};

}  // namespace bellek::map
