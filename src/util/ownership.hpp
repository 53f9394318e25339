#pragma once

#include "util/files.hpp"

namespace bellek::util {

// Fails, naming the owner, if a file or a folder is another user's and this one cannot read it. Whatever lies
// in such a folder would otherwise seem not to exist.
Result<> check_readable(const fs::path& path);

}  // namespace bellek::util
