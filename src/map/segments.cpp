#include "map/segments.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "util/atomic_file.hpp"
#include "util/hash.hpp"
#include "util/parallel.hpp"
#include "util/process.hpp"

namespace bellek::map {
namespace {

// A segment is small if what it holds for this tree weighs less.
constexpr size_t k_small_weight = size_t{256} << 10U;
constexpr size_t k_small_limit = 16;
constexpr size_t k_least_batch = 2 * k_small_weight;
constexpr size_t k_most_batch = size_t{8} << 20U;
// A large segment that this tree has no use for may be another branch's.
constexpr auto k_kept_for_others = std::chrono::hours(24 * 7);

Segments::Segment segment_of(util::CacheBytes block) {
  util::SectionReader reader(block.bytes);
  const auto keys = reader.next<std::uint64_t>();
  return {std::move(block), keys, reader};
}

struct Saved {
  fs::path path;
  Segments::Segment segment;
  size_t used_weight = 0;
};

// The largest first, so that an item is taken from where it has most company.
std::vector<Saved> list_saved(const fs::path& folder) {
  std::vector<Saved> saved;
  for (const fs::path& file : util::list_folder(folder)) {
    if (file.extension() != ".segment") continue;
    if (auto block = util::map_cache(file)) saved.push_back({file, segment_of(std::move(*block))});
  }
  std::ranges::sort(saved, [](const Saved& a, const Saved& b) {
    return std::pair(a.segment.block.bytes.size(), a.path) > std::pair(b.segment.block.bytes.size(), b.path);
  });
  return saved;
}

bool is_small(const Saved& saved) {
  if (saved.used_weight >= k_small_weight) return false;
  std::error_code ignored;
  return saved.segment.block.bytes.size() < k_small_weight ||
         fs::file_time_type::clock::now() - fs::last_write_time(saved.path, ignored) > k_kept_for_others;
}

// Those that hold something wanted and are sound.
std::vector<Segments::Segment> worth_keeping(const Segments::Recipe& recipe,
                                             std::span<const Segments::Item> items) {
  std::unordered_map<std::uint64_t, size_t> wanted(items.size());
  for (const auto& [key, weight] : items) wanted.emplace(key, weight + 1);
  std::vector<Saved> saved = list_saved(recipe.folder);
  for (Saved& each : saved) {
    for (const std::uint64_t key : each.segment.keys) {
      if (const auto found = wanted.find(key); found != wanted.end())
        each.used_weight += std::exchange(found->second, 0);
    }
  }
  if (static_cast<size_t>(std::ranges::count_if(saved, is_small)) > k_small_limit) {
    std::erase_if(saved, [](const Saved& each) { return is_small(each) && util::remove_cache(each.path); });
    util::remove_abandoned_temporaries(recipe.folder);
  }
  std::erase_if(saved, [](const Saved& each) { return each.used_weight == 0; });
  std::vector<char> is_sound(saved.size());
  util::parallel_for(saved.size(), util::core_count(), [&](size_t at) {
    is_sound[at] =
        static_cast<char>(util::checks_out_lately(saved[at].path, saved[at].segment.block, recipe.format));
  });
  std::vector<Segments::Segment> kept;
  for (size_t at = 0; at < saved.size(); ++at) {
    if (is_sound[at]) kept.push_back(saved[at].segment);
    if (!is_sound[at]) util::remove_cache(saved[at].path);
  }
  return kept;
}

std::vector<std::vector<size_t>> batches_of(const std::vector<size_t>& missing,
                                            std::span<const Segments::Item> items, size_t count) {
  size_t total = 0;
  for (const size_t item : missing) total += items[item].weight;
  const size_t limit = std::clamp(total / count + 1, k_least_batch, k_most_batch);
  std::vector<std::vector<size_t>> batches;
  size_t weight = limit;
  for (const size_t item : missing) {
    if (weight >= limit) {
      batches.emplace_back();
      weight = 0;
    }
    batches.back().push_back(item);
    weight += items[item].weight;
  }
  return batches;
}

util::CacheBytes make_segment(const Segments::Recipe& recipe, std::span<const Segments::Item> items,
                              const std::vector<size_t>& batch) {
  std::vector<std::uint64_t> keys;
  keys.reserve(batch.size());
  for (const size_t item : batch) keys.push_back(items[item].key);
  util::SectionWriter writer;
  writer.add(keys);
  const std::string name = util::hex(util::hash(writer.bytes(), recipe.format)) + ".segment";
  if (!recipe.make(batch, writer)) return util::in_memory(writer.take());
  return util::save_cache(recipe.folder / name, recipe.format, writer.take());
}

}  // namespace

Segments::Segments(const Recipe& recipe, std::span<const Item> items)
    : segments(worth_keeping(recipe, items)) {
  std::unordered_map<std::uint64_t, Slot> known(items.size());
  const auto learn = [&](size_t first) {
    for (auto segment = static_cast<std::uint32_t>(first); segment < segments.size(); ++segment) {
      const auto keys = segments[segment].keys;
      for (std::uint32_t position = 0; position < keys.size(); ++position)
        known.try_emplace(keys[position], Slot{segment, position});
    }
  };
  learn(0);
  std::vector<size_t> missing;
  std::unordered_set<std::uint64_t> pending;
  for (size_t item = 0; item < items.size(); ++item) {
    if (!known.contains(items[item].key) && pending.insert(items[item].key).second) missing.push_back(item);
  }
  const auto batches = batches_of(missing, items, recipe.batches);
  if (batches.size() > 1) util::return_large_buffers();  // saves 110 MB in a first map of 28,000 files
  std::vector<util::CacheBytes> made(batches.size());
  util::parallel_for(batches.size(), recipe.threads,
                     [&](size_t at) { made[at] = make_segment(recipe, items, batches[at]); });
  for (util::CacheBytes& block : made) segments.push_back(segment_of(std::move(block)));
  learn(segments.size() - made.size());
  slots.reserve(items.size());
  for (const Item& item : items) slots.push_back(known.at(item.key));
}

}  // namespace bellek::map
