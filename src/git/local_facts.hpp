#pragma once

#include <string>

#include "git/checkout.hpp"

// What a hook needs of git, read from its files because a hook waits for no child process.
namespace bellek::git {

// user.name from the repository's or the user's config, not following includes; empty if there is none.
std::string user_name(const fs::path& folder);

// Whether a file's contents are in the index and HEAD has moved since it was written. That is what a
// commit of it leaves; staging it and then committing only other paths would too.
bool seems_committed(const fs::path& file);

}  // namespace bellek::git
