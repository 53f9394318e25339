#pragma once

#include "encoder/models.hpp"
#include "util/console.hpp"
#include "util/files.hpp"
#include "util/sections.hpp"

namespace bellek::encoder {

// Turns the publisher's files in `folder` into the file that ModelFile reads, wholly or not at all.
Result<> convert(const fs::path& folder, const fs::path& target, const util::Progress& progress);

// Writes the sections that Tokenizer reads, from a tokenizer.json of the family's kind.
Result<> convert_tokenizer(const fs::path& path, Family family, util::SectionWriter& writer);

}  // namespace bellek::encoder
