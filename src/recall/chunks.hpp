#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "recall/stored_asks.hpp"
#include "search/terms.hpp"
#include "store/sources.hpp"

namespace bellek::recall {

constexpr std::string_view k_heading_separator = " › ";

// Labels and asks help to find a page, and are shown only if the page has nothing else. They come first in
// it.
enum class ChunkRole : std::uint32_t {  // NOLINT(performance-enum-size): it fills a field of ChunkRecord
  body,
  label,  // the summary and tags, or the page's other names
  ask,    // a question that the page answers
};

// The piece of a note that is embedded, matched and shown.
struct Chunk {
  std::uint32_t note;   // within the page
  std::uint32_t begin;  // byte range in the page's text
  std::uint32_t end;
  std::uint32_t line;
  std::string heading;  // the path to it, joined by k_heading_separator
  std::string text;     // what is indexed: the heading path, then the words without markup that hides
  search::Language language;
  ChunkRole role = ChunkRole::body;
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
  std::uint32_t asks_digest = 0;  // see StoredAsks::digest
};

// Cuts at headings, then between blocks, into chunks of about 800 bytes. No chunk holds an inline picture.
// `stored` joins the summary and the asks of the page's front matter.
ChunkedPage chunk_page(const store::PageFile& file, const PageText& loaded, const PageAsks& stored = {});

}  // namespace bellek::recall
