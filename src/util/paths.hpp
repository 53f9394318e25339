#pragma once

#include <string>
#include <string_view>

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
// Matches the whole path. `*`, `?` and `[…]` stay within one part, and `**` is any number of parts.
bool path_matches(std::string_view glob, std::string_view path);

}  // namespace bellek::util
