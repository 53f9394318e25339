#include "util/diff.hpp"

#include <gtest/gtest.h>

namespace bellek::util {
namespace {

TEST(Diff, ShowsEachChangeWithThreeLinesAround) {
  EXPECT_EQ(unified_diff("1\n2\n3\n4\n5\n6\n7\n8\n9\n", "one\n2\n3\n4\n5\n6\n7\n8\n9\nten\n"),
            "@@ -1,4 +1,4 @@\n-1\n+one\n 2\n 3\n 4\n@@ -7,3 +7,4 @@\n 7\n 8\n 9\n+ten\n");
  EXPECT_EQ(unified_diff("", "a\n"), "@@ -0,0 +1,1 @@\n+a\n");
  EXPECT_EQ(unified_diff("a\n", "a"), "@@ -1,1 +1,1 @@\n-a\n+a\n\\ No newline at end of file\n");
}

TEST(Diff, ShowsAChangeBetweenLinesThatArePrintedAlike) {
  const auto hidden = [](std::string_view /*text*/) { return std::string("?\n"); };
  EXPECT_EQ(unified_diff("a\n", "b\n", hidden), "@@ -1,1 +1,1 @@\n-?\n+?\n");
}

}  // namespace
}  // namespace bellek::util
