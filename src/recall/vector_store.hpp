#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "encoder/encoder.hpp"
#include "util/database.hpp"

namespace bellek::recall {

// A chunk's vector in a quarter of the space.
struct StoredVector {
  std::array<std::int8_t, encoder::k_dimensions> values{};
  float scale = 0;
  float baseline = 0;  // the mean of its five highest cosines to the chores

  static StoredVector quantise(const encoder::Vector& vector);
  encoder::Vector restore() const;
  float cosine(const encoder::Vector& other) const;
};

// One model's vectors by chunk key. All worktrees share it, and it outlives an interrupted run, so
// no text is embedded twice. It is a cache: a record that fails its checksum is simply absent.
class VectorStore {
 public:
  struct Record {
    std::uint64_t key;
    StoredVector vector;
  };

  // Fault::missing if there is none yet.
  static Result<VectorStore> open_to_read(const fs::path& path);
  // For the holder of the indexer's lock. A damaged store is replaced by an empty one.
  static Result<VectorStore> open_to_write(const fs::path& path);

  std::optional<StoredVector> find(std::uint64_t key);
  // Under one lock, which is most of what a lookup costs. One that is missing has the scale 0.
  std::vector<StoredVector> find_all(std::span<const std::uint64_t> keys);
  Result<> add(std::span<const Record> records);
  Result<std::vector<std::uint64_t>> keys();
  // Leaves no trace of these in the file.
  Result<> erase(std::span<const std::uint64_t> keys);

 private:
  explicit VectorStore(util::Database database) : m_database(std::move(database)) {}

  util::Database m_database;
};

}  // namespace bellek::recall
