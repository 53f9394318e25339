#include "recall/pruning.hpp"

#include <unordered_set>

#include "store/caches.hpp"
#include "util/atomic_file.hpp"

namespace bellek::recall {
namespace {

constexpr size_t k_spare_vectors = 2000;

}  // namespace

Result<> purge_chunks(const Corpus& corpus, std::span<const std::uint64_t> keys) {
  TRY(store::prepare_state_dir(corpus.project));
  const auto foreground = TRY(util::FileLock::acquire(corpus.foreground_lock_path()));
  const auto lock = TRY(util::FileLock::acquire(corpus.lock_path()));
  util::remove_abandoned_temporaries(corpus.project.cache_dir());  // a killed indexer's hold the words too
  for (const fs::path& path : util::list_folder(corpus.project.cache_dir())) {
    if (path.extension() == ".index") TRY(util::remove_file(path));
    if (path.extension() == ".db" && path.filename().string().starts_with("vectors-"))
      TRY(TRY(VectorStore::open_to_write(path)).erase(keys));
  }
  return {};
}

Result<> prune_vectors(const Corpus& corpus) {
  const fs::path path = corpus.vectors_path();
  if (!util::exists(path)) return {};
  const auto lock = TRY(util::FileLock::try_acquire(corpus.lock_path()));
  std::unordered_set<std::uint64_t> used;
  for (const fs::path& file : util::list_folder(corpus.project.cache_dir())) {
    if (!file.filename().string().starts_with("pages-")) continue;
    const auto snapshot = Snapshot::open(file);
    if (!snapshot) continue;
    for (const auto& chunk : snapshot->chunks) used.insert(chunk.key);
  }
  if (used.empty()) return {};
  VectorStore vectors = TRY(VectorStore::open_to_write(path));
  auto unused = TRY(vectors.keys());
  std::erase_if(unused, [&](std::uint64_t key) { return used.contains(key); });
  const fs::path mark = store::outdated_mark(path);
  if (!util::exists(mark) && unused.size() < used.size() + k_spare_vectors) return {};
  TRY(vectors.erase(unused));
  std::ignore = util::remove_file(mark);
  return {};
}

Result<> prune_outdated_vectors(const Corpus& corpus) {
  return util::exists(store::outdated_mark(corpus.vectors_path())) ? prune_vectors(corpus) : Result<>();
}

}  // namespace bellek::recall
