#include <gmock/gmock.h>

#include <atomic>
#include <random>

#include "map/segments.hpp"
#include "map/task.hpp"
#include "support/scratch.hpp"
#include "util/paths.hpp"

namespace bellek::map {
namespace {

// Caches the square of each key, and checks what comes back.
struct Squares {
  void ask(const std::vector<std::uint64_t>& keys, bool may_save = true) {
    std::vector<Segments::Item> items;
    items.reserve(keys.size());
    for (const auto key : keys) items.push_back({key, 100'000});
    const auto make = [&](std::span<const size_t> batch, util::SectionWriter& writer) {
      std::vector<std::uint64_t> squares;
      for (const size_t item : batch) squares.push_back(keys[item] * keys[item]);
      made += batch.size();
      writer.add(squares);
      return may_save;
    };
    const Segments found({scratch.root(), 1, 4, 2, make}, items);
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

TEST(PathRules, FollowGitignore) {
  util::PathRules rules;
  rules.add_ignore_file("", "# why\n*.log\n!keep.log\n/top\nout/\n");
  rules.add_ignore_file("sub", "a/**/z\n");
  for (const auto* path : {"x/y.log", "top", "sub/a/z", "sub/a/b/c/z"})
    EXPECT_TRUE(rules.matches(path)) << path;
  for (const auto* path : {"x/keep.log", "x/top", "a/z", "out"}) EXPECT_FALSE(rules.matches(path)) << path;
  EXPECT_TRUE(rules.matches("x/out", true));
}

TEST(Task, RanksFramesFromTheOneThatFailed) {
  const Task task =
      read_task("Crash in load_all\nFile \"/x/a.py\", line 1\nFile \"C:\\x\\b.py\", line 2\nSee c.py.");
  std::map<std::string, float> paths;
  for (const auto& [text, weight] : task.paths) paths[text] = weight;
  EXPECT_EQ(paths, (std::map<std::string, float>{{"/x/a.py", 0.5F}, {"/x/b.py", 1}, {"c.py", 1}}));
  EXPECT_EQ(task.identifiers.front().text, "load_all");
}

}  // namespace
}  // namespace bellek::map
