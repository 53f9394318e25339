#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "util/files.hpp"

// The one container for all caches.
//
// A cache file holds its contents and then a checksum of them. The checksum is seeded with the caller's key,
// which is a hash of whatever the contents were derived from, and with a digest of the program's source
// files. So a file that is damaged, out of date or written by another build simply fails to load, and no
// format has a version number. Files are replaced by renaming and read through a mapping, so neither side
// needs a lock.
//
// Hashing 60 MB takes 12 ms, and the whole prompt hook takes 20 ms with 10,000 pages. So a `.checked` file
// beside a large cache file records that it passed, which holds for a day or until the file changes.
namespace bellek::util {

// A cache file that has not been written for this long may be removed.
inline constexpr std::chrono::hours k_cache_life{24 * 30};

// `build-` and a digest of all source files, which is usable as a file's name.
const char* source_digest();
// Cancels the source digest in a key. It is for a format that records the digest itself, in order to tell
// another build's file from a damaged one.
std::uint64_t for_any_build(std::uint64_t key);

// Bytes that stay valid while any copy lives: a mapped file, or what could not be saved as one.
struct CacheBytes {
  std::shared_ptr<const void> owner;
  std::string_view bytes;
};

CacheBytes in_memory(std::string bytes);

// Returns nothing if the file is absent, damaged or was saved under another key.
std::optional<CacheBytes> load_cache(const fs::path& path, std::uint64_t key);
Result<> write_cache(const fs::path& path, std::uint64_t key, std::string_view contents);
// Writes the file if it can, and returns the contents either way.
CacheBytes save_cache(const fs::path& path, std::uint64_t key, std::string contents);

// The two halves of load_cache, for a caller that may not need what it maps.
std::optional<CacheBytes> map_cache(const fs::path& path);
bool is_intact(const fs::path& path, const CacheBytes& mapped, std::uint64_t key);

bool remove_cache(const fs::path& path);

}  // namespace bellek::util
