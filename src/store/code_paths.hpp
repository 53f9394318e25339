#pragma once

#include <string>
#include <string_view>
#include <vector>

// `paths`: the code that a page or a rule is about.
namespace bellek::store {

// Globs for util::path_matches from lists as people write them, with commas or spaces between the items
// and perhaps quotes or brackets. As in .gitignore, an item with no slash matches at any depth, and a
// folder means all below it. `{a,b}` is either.
std::vector<std::string> path_globs(const std::vector<std::string>& lists);

// The lists on the `paths:` lines of a rule's body, and in any items below such a line.
std::vector<std::string> path_lines(std::string_view body);

// Whether a glob from path_globs() matches a path, relative to the project's root.
bool glob_covers(std::string_view glob, std::string_view path);

}  // namespace bellek::store
