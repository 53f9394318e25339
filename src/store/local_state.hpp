#pragma once

#include <vector>

#include "git/checkout.hpp"

// Where a store's private state lies.
//
// In git it is `bellek` in the folder that all worktrees share, with a `nested-*` folder in that for each
// store below the root, named after the store's path.
//
// Outside git it is the store's `local` folder. But an archive can bring one along, with links that lead
// anywhere and a half-done change to any file. So bellek writes the folder's birth time, which no archive can
// know, into the file `seal`. If that does not match, it keeps the state in the user's home.
//
// `git init`, and renaming a package, change that place. A store that has no state in its place therefore
// looks for its earlier one: a `local` folder that was made here, or a `nested-*` folder that has the inode
// and birth time of the store's own folder.
namespace bellek::store {

fs::path state_dir_outside_git(const fs::path& store);
fs::path state_dir_in_git(const fs::path& store, const git::Checkout& checkout);

// The place that is named after a project's root, whether or not the state is there.
fs::path usual_state_dir(const fs::path& root, const git::Checkout& checkout);

// Every folder that holds the state of a store in the repository, or once did.
std::vector<fs::path> all_state_dirs(const git::Checkout& checkout);

// Whether bellek made this very folder, as opposed to its having been copied or unpacked.
bool was_made_here(const fs::path& folder);

// Makes the state's folder if need be, and marks it as the store's. Nothing but the count of failures may be
// written there before.
Result<> claim_state_dir(const fs::path& folder, const fs::path& store);

}  // namespace bellek::store
