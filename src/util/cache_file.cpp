#include "util/cache_file.hpp"

#include <cstring>

#include "util/atomic_file.hpp"
#include "util/clock.hpp"
#include "util/file_info.hpp"
#include "util/hash.hpp"
#include "util/sections.hpp"

namespace bellek::util {
namespace {

using Checksum = std::uint64_t;
constexpr size_t k_remembered_from = size_t{512} << 10U;
constexpr std::int64_t k_day_ns = std::int64_t{86'400} * 1'000'000'000;
constexpr size_t k_mapped_from = size_t{256} << 10U;

std::uint64_t for_this_build(std::uint64_t key) {
  return key ^ hash(source_digest());
}

Checksum stored_checksum(const CacheBytes& mapped) {
  Checksum stored = 0;
  std::memcpy(&stored, mapped.bytes.end(), sizeof stored);
  return stored;
}

Result<> write_checked(const fs::path& path, std::string_view contents, Checksum checksum) {
  TRY(make_directories(path.parent_path(), 0700));
  auto file = TRY(AtomicFile::create(path, {.mode = 0600, .durable = false}));
  TRY(file.write(contents));
  TRY(file.write(bytes_of(std::span<const Checksum>(&checksum, 1))));
  return file.commit();
}

bool has_right_checksum(const CacheBytes& mapped, std::uint64_t key) {
  return stored_checksum(mapped) == hash(mapped.bytes, for_this_build(key));
}

// Says that the file passed its checksum today.
fs::path note_on(const fs::path& path) {
  return path.string() + ".checked";
}

}  // namespace

std::uint64_t for_any_build(std::uint64_t key) {
  return for_this_build(key);  // the second mixing undoes this one
}

CacheBytes in_memory(std::string bytes) {
  auto owner = std::make_shared<const std::string>(std::move(bytes));
  return {owner, *owner};
}

std::optional<CacheBytes> map_cache(const fs::path& path) {
  auto mapped = MappedFile::open(path);
  if (!mapped || mapped->bytes().size() < sizeof(Checksum)) return std::nullopt;
  const std::string_view bytes = mapped->bytes();
  return CacheBytes{std::make_shared<MappedFile>(std::move(*mapped)),
                    bytes.substr(0, bytes.size() - sizeof(Checksum))};
}

bool is_intact(const fs::path& path, const CacheBytes& mapped, std::uint64_t key) {
  const std::int64_t time = now_ns();
  const std::uint64_t stamp = mapped.bytes.size() >= k_remembered_from ? file_info(path).stamp(time) : 0;
  if (stamp == 0) return has_right_checksum(mapped, key);
  const fs::path note = note_on(path);
  const std::uint64_t note_key =
      hash(fmt::format("{} {} {}", stamp, stored_checksum(mapped), time / k_day_ns), key);
  if (load_cache(note, note_key)) return true;
  if (!has_right_checksum(mapped, key)) return false;
  save_cache(note, note_key, "");
  return true;
}

std::optional<CacheBytes> load_cache(const fs::path& path, std::uint64_t key) {
  auto block = map_cache(path);
  return block && is_intact(path, *block, key) ? block : std::nullopt;
}

Result<> write_cache(const fs::path& path, std::uint64_t key, std::string_view contents) {
  return write_checked(path, contents, hash(contents, for_this_build(key)));
}

CacheBytes save_cache(const fs::path& path, std::uint64_t key, std::string contents) {
  const Checksum checksum = hash(contents, for_this_build(key));
  // Mapped pages can be dropped, which keeps the memory of a huge first map bounded.
  const bool is_mapped = write_checked(path, contents, checksum) && contents.size() > k_mapped_from;
  auto saved = is_mapped ? map_cache(path) : std::nullopt;
  // Another process may have saved something else there since.
  return saved && stored_checksum(*saved) == checksum ? std::move(*saved) : in_memory(std::move(contents));
}

bool remove_cache(const fs::path& path) {
  std::error_code ignored;
  fs::remove(note_on(path), ignored);
  return fs::remove(path, ignored);
}

}  // namespace bellek::util
