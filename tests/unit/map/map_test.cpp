#include <gmock/gmock.h>

#include "map/task.hpp"
#include "support/scratch.hpp"
#include "util/paths.hpp"

namespace bellek::map {
namespace {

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
