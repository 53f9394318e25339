#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "util/files.hpp"

// A cache file is its contents and then their checksum, seeded with a key: whatever decides whether it
// is current, such as the version of its format. Every key is also mixed with a salt that the build derives
// from the source files that all cached text passes through, so no version has to be raised for those.
namespace bellek::util {

std::string_view cache_salt();
// A key that the salt does not change, for a format that records the salt itself, and so can tell another
// build's file from a damaged one.
std::uint64_t unsalted(std::uint64_t key);

// Bytes that stay valid while any copy lives: a mapped file, or what could not be saved as one.
struct CacheBytes {
  std::shared_ptr<const void> owner;
  std::string_view bytes;
};

CacheBytes in_memory(std::string bytes);

// Nothing if it is absent, damaged or was saved under another key.
std::optional<CacheBytes> load_cache(const fs::path& path, std::uint64_t key);
Result<> write_cache(const fs::path& path, std::uint64_t key, std::string_view contents);
// Saving is a courtesy to the next call, so a read-only cache is no error.
CacheBytes save_cache(const fs::path& path, std::uint64_t key, std::string contents);

// The two halves of load_cache, for a caller that may not need what it maps.
std::optional<CacheBytes> map_cache(const fs::path& path);
// A large file is read through only once a day, or when its stamp changes.
bool checks_out_lately(const fs::path& path, const CacheBytes& mapped, std::uint64_t key);

bool remove_cache(const fs::path& path);

}  // namespace bellek::util
