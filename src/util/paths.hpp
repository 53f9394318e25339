#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Relative paths with `/` between their parts, as plain text: std::filesystem::path is too slow for
// every file of a large repository. The top folder is the empty string.
namespace bellek::util {

std::string_view folder_of(std::string_view path);
std::string_view file_name_of(std::string_view path);
// With its dot; empty if there is none.
std::string_view extension_of(std::string_view path);
std::string_view stem_of(std::string_view path);
// Resolves the `.` and `..` of `relative`.
std::string join_path(std::string_view folder, std::string_view relative);
// Whether `path` is `folder` or lies below it.
bool is_under(std::string_view path, std::string_view folder);
// Whether the last whole parts of `path` are `suffix`.
bool has_path_suffix(std::string_view path, std::string_view suffix);
// How many leading folders two paths share.
size_t shared_depth(std::string_view a, std::string_view b);
// Matches one name against a shell's `*`, `?` and `[…]`. As in a shell, a wildcard matches a leading dot only
// with `matches_hidden`.
bool name_matches(const char* pattern, const char* name, bool matches_hidden = true);
// Matches the whole path. `*`, `?` and `[…]` stay within one part, and `**` is any number of parts.
bool path_matches(std::string_view glob, std::string_view path);

// Patterns as in .gitignore: the last one that matches decides.
class PathRules {
 public:
  void add(std::string_view folder, std::string_view pattern, bool value);
  void add_ignore_file(std::string_view folder, std::string_view text);
  // Takes the patterns that set or clear linguist-generated or linguist-vendored.
  void add_attributes_file(std::string_view folder, std::string_view text);
  // The value of the last pattern that matches, if any does.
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
