#include <gtest/gtest.h>

#include <atomic>
#include <random>

#include "support/scratch.hpp"
#include "util/segments.hpp"

namespace bellek::util {
namespace {

// Caches the square of each key, and checks what comes back.
struct Squares {
  void ask(const std::vector<std::uint64_t>& keys, bool may_save = true) {
    std::vector<Segments::Item> items;
    items.reserve(keys.size());
    for (const auto key : keys) items.push_back({key, 100'000});
    const auto make = [&](std::span<const size_t> batch, SectionWriter& writer) {
      std::vector<std::uint64_t> squares;
      for (const size_t item : batch) squares.push_back(keys[item] * keys[item]);
      made += batch.size();
      writer.add(squares);
      return may_save;
    };
    const auto found = Segments::update({scratch.root(), 1, 4, 2, make}, items);
    for (size_t item = 0; item < keys.size(); ++item) {
      auto payload = found.segments[found.slots[item].segment].payload;
      ASSERT_EQ(payload.next<std::uint64_t>()[found.slots[item].position], keys[item] * keys[item]);
    }
  }

  test::Scratch scratch;
  std::atomic<size_t> made = 0;
};

TEST(Segments, MakeOnlyWhatIsNew) {
  Squares squares;
  squares.ask({1, 2, 2, 3});
  squares.ask({3, 4, 1});
  EXPECT_EQ(squares.made, 4);
  squares.ask({5}, false);
  squares.ask({5});
  EXPECT_EQ(squares.made, 6);
}

TEST(Segments, StayFewThroughAnySeriesOfEdits) {
  Squares squares;
  std::mt19937 random(5);
  std::vector<std::uint64_t> keys(30);
  for (auto& key : keys) key = random();
  for (int edit = 0; edit < 200; ++edit) {
    keys[random() % keys.size()] = random();
    squares.ask(keys);
    ASSERT_LE(std::distance(fs::directory_iterator(squares.scratch.root()), {}), 30);
  }
  EXPECT_LT(squares.made, 600);
}

}  // namespace
}  // namespace bellek::util
