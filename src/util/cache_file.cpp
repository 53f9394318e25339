#include "util/cache_file.hpp"

#include <cstring>

#include "util/atomic_file.hpp"
#include "util/hash.hpp"
#include "util/sections.hpp"

namespace bellek::util {

using Checksum = std::uint64_t;
constexpr size_t k_mapped_from = size_t{256} << 10U;

Block in_memory(std::string bytes) {
  auto owner = std::make_shared<const std::string>(std::move(bytes));
  return {owner, *owner};
}

std::optional<Block> map_block(const fs::path& path) {
  auto mapped = MappedFile::open(path);
  if (!mapped || mapped->bytes().size() < sizeof(Checksum)) return std::nullopt;
  const std::string_view bytes = mapped->bytes();
  return Block{std::make_shared<MappedFile>(std::move(*mapped)),
               bytes.substr(0, bytes.size() - sizeof(Checksum))};
}

bool checks_out(const Block& mapped, std::uint64_t key) {
  Checksum stored = 0;
  std::memcpy(&stored, mapped.bytes.end(), sizeof stored);
  return stored == hash(mapped.bytes, key);
}

std::optional<Block> load_block(const fs::path& path, std::uint64_t key) {
  auto block = map_block(path);
  return block && checks_out(*block, key) ? block : std::nullopt;
}

Block save_block(const fs::path& path, std::uint64_t key, std::string contents) {
  const auto save = [&]() -> Result<> {
    const Checksum checksum = hash(contents, key);
    TRY(make_directories(path.parent_path(), 0700));
    auto file = TRY(AtomicFile::create(path, {.mode = 0600, .durable = false}));
    TRY(file.write(contents));
    TRY(file.write(bytes_of(std::span(&checksum, 1))));
    return file.commit();
  };
  // Mapped pages can be dropped, which keeps the memory of a huge first map bounded.
  auto saved = save() && contents.size() > k_mapped_from ? load_block(path, key) : std::nullopt;
  return saved ? std::move(*saved) : in_memory(std::move(contents));
}

}  // namespace bellek::util
