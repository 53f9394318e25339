#pragma once

#include <string>
#include <vector>

#include "store/project.hpp"

namespace bellek::store {

// Makes the parts of the store that are missing and returns the files that it wrote.
// What exists is kept, so a second call writes nothing.
Result<std::vector<std::string>> create_store(const Project& project);

// Refuses to write a file that git tracks and a sparse checkout leaves out, since the next commit would
// replace the team's text. `path` is as the project shows it.
Result<> check_not_left_out(const Project& project, std::string_view path);

// The part of that which keeps private entries out of git, and merges history by union.
Result<std::vector<std::string>> add_git_settings(const Project& project);

}  // namespace bellek::store
