#pragma once

#include "git/checkout.hpp"

// What a hook needs of git, read from its files because a hook waits for no child process.
namespace bellek::git {

// Whether a file's contents are in the index and HEAD has moved since it was written. That is what a
// commit of it leaves; staging it and then committing only other paths would too.
bool seems_committed(const fs::path& file);

}  // namespace bellek::git
