#pragma once

#include "util/console.hpp"
#include "util/files.hpp"

namespace bellek::encoder {

// Turns the publisher's files in `folder` into the file that ModelFile reads, wholly or not at all.
Result<> convert(const fs::path& folder, const fs::path& target, const util::Progress& progress);

}  // namespace bellek::encoder
