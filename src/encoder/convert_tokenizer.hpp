#pragma once

#include "encoder/models.hpp"
#include "util/sections.hpp"

namespace bellek::encoder {

// Writes the sections that Tokenizer reads, from a tokenizer.json of the family's kind.
Result<> convert_tokenizer(const fs::path& path, Family family, util::SectionWriter& writer);

}  // namespace bellek::encoder
