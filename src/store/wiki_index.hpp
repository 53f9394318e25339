#pragma once

#include "store/generated_block.hpp"
#include "store/sources.hpp"

namespace bellek::store {

// The `wiki:index` block for the project's own wiki: how to read the notes, then a line for each
// page, sorted by path. It shares its size limit with the block `beside` it, and pages past that are
// counted in a last line.
GeneratedBlock wiki_index(const Project& project, const Listing& listing, const GeneratedBlock& beside);

// A page in a few words: its summary, or else its title or its opening.
std::string summary_line(const std::string& path, const std::string& text);
// The summary for a line of a list, which also says if the page is superseded, deprecated or rejected.
std::string listed_summary(const std::string& path, const std::string& text);

// A block that has no lines yet, for the pages in `folder`. Its links start from the folder `links_from`.
// Both are as the project shows them.
GeneratedBlock list_of_pages(std::string name, const std::string& folder, const std::string& links_from);

// `- [topic](path) — summary`
std::string index_line(const std::string& path, const std::string& summary);

}  // namespace bellek::store
