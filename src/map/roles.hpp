#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "code/facts.hpp"

// What a file is for, by the conventions of names and folders.
namespace bellek::map {

// Somebody else's code, or a build's output.
bool is_foreign_folder(std::string_view name);
bool is_vendored(std::string_view path);
bool has_generated_name(std::string_view path);
bool is_test(std::string_view path);
// Examples, documents, benchmarks and the project's own tooling.
bool is_ancillary(std::string_view path);
// It does little but pass on what other files define.
bool is_barrel(const code::Facts& facts);
// Where a program starts, or requests arrive.
bool is_entry_point(std::string_view path, const code::Facts& facts);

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
