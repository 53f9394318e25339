#pragma once

#include "git/checkout.hpp"

// In a sparse checkout a file that is missing may well be in the repository. It is not gone, and a new file
// in its place would replace it at the next commit. These functions read git's files, so hooks may call them.
namespace bellek::git {

bool is_sparse(const Checkout& checkout);

// Whether `file`, an absolute path, is missing and would be left out of its checkout if it were tracked.
bool is_left_out(const fs::path& file);

}  // namespace bellek::git
