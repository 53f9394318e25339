#pragma once

#include "util/files.hpp"

namespace bellek::store {

// Outside git, private state lies in the store's `local` folder. But an archive can bring one along, with
// links that lead anywhere and a half-done change to any file. So bellek seals a folder that it makes, with
// what no archive can know of it, and keeps the state in the user's home if it finds any other there.
fs::path state_dir_outside_git(const fs::path& store);

// Makes the folder if need be. Nothing but the count of failures may be written there before.
Result<> seal_local_state(const fs::path& folder);

}  // namespace bellek::store
