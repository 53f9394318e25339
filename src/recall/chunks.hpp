#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "search/terms.hpp"
#include "store/sources.hpp"

namespace bellek::recall {

constexpr std::string_view k_heading_separator = " › ";

// The piece of a note that is embedded, matched and shown.
struct Chunk {
  std::uint32_t note;   // within the page
  std::uint32_t begin;  // byte range in the page's text
  std::uint32_t end;
  std::uint32_t line;
  std::string heading;  // the path to it, joined by k_heading_separator
  std::string text;     // what is indexed: the heading path, then the words without markup that hides
  search::Language language;
  // Made from the front matter (summary, tags, a question that the page answers). It helps to find
  // the page, and is shown only if the page has nothing else.
  bool is_label = false;
  std::string keywords;  // matched by BM25, but not embedded
};

// Identifies a chunk by its words alone, across pages, branches and worktrees.
std::uint64_t key_of(const Chunk& chunk);

// A page's file as it was read.
struct PageText {
  Result<std::string> text;  // or why it is skipped
  std::uint64_t hash;        // of either
};
PageText load_page(const store::Project& project, std::string_view path, store::Kind kind);

struct ChunkedPage {
  store::PageFile file;
  std::uint64_t hash = 0;
  bool has_secrets = false;             // if so, the chunks are those of the redacted text
  std::string problem;                  // why it was skipped, or what is wrong with its front matter
  std::string expiries;                 // serialised
  std::vector<std::string> note_marks;  // each note's store::EntryMarks, serialised, if it has any
  std::vector<Chunk> chunks;
};

// Cuts at headings, then between blocks, into chunks of about 800 bytes.
ChunkedPage chunk_page(const store::PageFile& file, const PageText& loaded);

}  // namespace bellek::recall
