#pragma once

#include <optional>

#include "util/files.hpp"

namespace bellek::util {

// Where `path` leads, if that is inside `root` and outside any `.git`. Its last parts need not exist.
// A stranger may have chosen its links, so one that cannot be followed to its end leads nowhere.
std::optional<fs::path> target_inside(const fs::path& path, const fs::path& root);

}  // namespace bellek::util
