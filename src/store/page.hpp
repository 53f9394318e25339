#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "store/front_matter.hpp"
#include "store/kind.hpp"
#include "util/markdown.hpp"

namespace bellek::store {

// Opens the comment that ends an entry of history; see history.hpp.
inline constexpr std::string_view k_entry_end = "<!-- end ";

// The blocks under one heading, up to the next heading of any level.
struct Section {
  std::vector<std::string> headings;  // the path to it, outermost first
  std::uint32_t line = 0;             // of its heading, or of its first block if it has none
  std::uint32_t begin = 0;            // the offset of that line
  std::vector<util::Block> blocks;    // never empty; no comments but an entry's end
};

// What stands or falls as a whole: a page of truth, or one entry of history, or one rule.
struct Note {
  std::vector<Section> sections;
};

struct Page {
  FrontMatter front_matter;
  std::string title;    // from the front matter or the first heading; may be empty
  std::string summary;  // from the front matter; may be empty
  std::vector<Note> notes;
  // Entries that a person redacted and a merge brought back beside their stubs. They are not among the notes,
  // so nothing recalls or prints them.
  std::vector<Note> revived;
};

// `path` dates the entries of a journal that does not date them itself.
Page parse_page(std::string_view path, std::string_view text, Kind kind);

// The file's name without its folder and extension.
std::string topic_of(std::string_view path);

}  // namespace bellek::store
