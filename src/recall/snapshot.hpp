#pragma once

#include <span>
#include <string>

#include "recall/chunks.hpp"
#include "recall/vector_store.hpp"
#include "search/text_index.hpp"
#include "util/cache_file.hpp"

namespace bellek::recall {

struct PageRecord {
  std::uint64_t stamp;
  std::uint64_t hash;
  std::uint32_t problem;      // in Snapshot::strings
  std::uint32_t expiries;     // likewise
  std::uint32_t asks_digest;  // see StoredAsks::digest
  store::Kind kind;
  bool expired;
  bool has_secrets;
  bool skipped;
};

struct NoteRecord {
  std::uint32_t page;
  std::uint32_t first_chunk;
  std::uint32_t end_chunk;
  std::uint32_t marks;  // of a journal entry or a closed decision, in Snapshot::strings
};

struct ChunkRecord {
  std::uint64_t key;
  std::uint32_t begin;
  std::uint32_t end;
  std::uint32_t line;
  std::uint32_t heading;  // in Snapshot::strings
  ChunkRole role;
  float scale;  // of its vector; 0 if it has none yet
  float baseline;
  std::uint32_t unused;
};

// All that ranking needs to know of a set of pages, in one block of bytes that is read in place:
// mapped from the cache, or built in memory for pages that have changed since. It never changes, and
// copies share the bytes. docs/formats.md gives the layout.
class Snapshot {
 public:
  // Fault::missing if there is none or another version wrote it; Fault::damaged if its checksum fails.
  static Result<Snapshot> open(const fs::path& path);
  // Takes what vectors `vectors` has, if it is not null.
  static Snapshot build(std::span<const ChunkedPage> pages, std::string_view model_id, VectorStore* vectors);
  Result<> save(const fs::path& path) const;

  bool has_asks(const NoteRecord& note) const;

  std::string_view model_id;
  util::StringTable paths;  // numbered as `pages`
  util::StringTable strings;
  std::span<const PageRecord> pages;
  std::span<const NoteRecord> notes;
  std::span<const ChunkRecord> chunks;
  std::span<const std::int8_t> vectors;  // a row for each chunk, or none at all
  search::TextIndex text;                // its documents are the notes

 private:
  explicit Snapshot(util::CacheBytes block);

  util::CacheBytes m_block;
};

}  // namespace bellek::recall
