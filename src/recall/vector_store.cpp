#include "recall/vector_store.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "util/hash.hpp"
#include "util/sections.hpp"

namespace bellek::recall {
namespace {

constexpr std::array k_migrations = {
    "CREATE TABLE vectors(key INTEGER PRIMARY KEY, vector BLOB, checksum INTEGER)"};
constexpr std::uintmax_t k_log_limit = 256 << 10U;

std::int64_t checksum(std::uint64_t key, std::string_view bytes) {
  return static_cast<std::int64_t>(util::hash(bytes, key));
}

}  // namespace

StoredVector StoredVector::quantise(const encoder::Vector& vector) {
  const auto [low, high] = std::ranges::minmax(vector);
  StoredVector stored{.scale = std::max({-low, high, 1e-6F}) / 127};
  std::ranges::transform(vector, stored.values.begin(),
                         [&](float x) { return static_cast<std::int8_t>(std::lround(x / stored.scale)); });
  return stored;
}

encoder::Vector StoredVector::restore() const {
  encoder::Vector vector{};
  std::ranges::transform(values, vector.begin(),
                         [&](std::int8_t x) { return static_cast<float>(x) * scale; });
  return vector;
}

float StoredVector::cosine(const encoder::Vector& other) const {
  float dot = 0;
  encoder::dot_rows(values, other, {&dot, 1});
  return dot * scale;
}

Result<VectorStore> VectorStore::open_to_read(const fs::path& path) {
  return VectorStore(TRY(util::Database::open(path, {k_migrations, std::chrono::milliseconds(20), false})));
}

Result<VectorStore> VectorStore::open_to_write(const fs::path& path) {
  const auto open_whole = [&]() -> Result<VectorStore> {
    auto database = TRY(util::Database::open(path, {k_migrations}));
    TRY(database.check_integrity());
    return VectorStore(std::move(database));
  };
  auto store = open_whole();
  if (store || store.error().fault == Fault::system || store.error().fault == Fault::busy) return store;
  util::Database::remove(path);
  return open_whole();
}

std::optional<StoredVector> VectorStore::find(std::uint64_t key) {
  const auto rows =
      m_database.run("SELECT vector, checksum FROM vectors WHERE key = ?", {static_cast<std::int64_t>(key)});
  if (!rows || rows->empty()) return std::nullopt;
  const std::string bytes = rows->front().text(0);
  if (bytes.size() != sizeof(StoredVector) || rows->front().integer(1) != checksum(key, bytes))
    return std::nullopt;
  StoredVector vector;
  std::memcpy(&vector, bytes.data(), sizeof vector);
  return vector;
}

std::vector<StoredVector> VectorStore::find_all(std::span<const std::uint64_t> keys) {
  std::vector<StoredVector> vectors;
  vectors.reserve(keys.size());
  const bool is_locked = m_database.execute("BEGIN").has_value();
  for (const std::uint64_t key : keys) vectors.push_back(find(key).value_or(StoredVector{}));
  if (is_locked) std::ignore = m_database.execute("COMMIT");
  return vectors;
}

Result<> VectorStore::add(std::span<const Record> records) {
  TRY(m_database.transaction(util::Database::Sync::no, [&]() -> Result<> {
    for (const auto& [key, vector] : records) {
      const auto bytes = util::bytes_of(std::span(&vector, 1));
      TRY(m_database.run("REPLACE INTO vectors VALUES (?, ?, ?)",
                         {static_cast<std::int64_t>(key), util::Blob{bytes}, checksum(key, bytes)}));
    }
    return {};
  }));
  return m_database.log_size() > k_log_limit ? m_database.checkpoint() : Result<>();
}

Result<std::vector<std::uint64_t>> VectorStore::keys() {
  std::vector<std::uint64_t> all;
  for (const auto& row : TRY(m_database.run("SELECT key FROM vectors")))
    all.push_back(static_cast<std::uint64_t>(row.integer(0)));
  return all;
}

Result<> VectorStore::erase(std::span<const std::uint64_t> keys) {
  TRY(m_database.transaction(util::Database::Sync::no, [&]() -> Result<> {
    for (const std::uint64_t key : keys)
      TRY(m_database.execute("DELETE FROM vectors WHERE key = ?", {static_cast<std::int64_t>(key)}));
    return {};
  }));
  return m_database.scrub();
}

}  // namespace bellek::recall
