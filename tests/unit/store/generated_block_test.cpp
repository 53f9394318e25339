#include "store/generated_block.hpp"

#include <gmock/gmock.h>

#include <array>
#include <random>

#include "store/wiki_index.hpp"
#include "support/scratch.hpp"
#include "util/text.hpp"

namespace bellek::store {
namespace {

GeneratedBlock block_of(std::string_view topics) {
  GeneratedBlock block = list_of_pages("x", "w", "");
  for (const char topic : topics) {
    const std::string path = fmt::format("w/{}.md", topic);
    block.items.push_back({path, index_line(path, "new")});
  }
  return block;
}

std::string spliced(std::string_view document, const GeneratedBlock& block) {
  const auto was_generated = [](const BlockItem& found) {
    return found.line.ends_with("old") || found.line.ends_with("new");
  };
  return test::must(splice_block(document, block, was_generated)).document;
}

TEST(GeneratedBlock, AQuotedExampleIsNotTheBlock) {
  const std::string example = "```\n<!-- x:start -->\n- old\n<!-- x:end -->\n```\n";
  const std::string once = spliced(example, block_of("a"));
  EXPECT_EQ(once, example + "\n<!-- x:start -->\n\n- [a](w/a.md) — new\n\n<!-- x:end -->\n");
  EXPECT_EQ(spliced(once, block_of("a")), once);
}

// Lines of every kind in any order.
std::string random_body(std::mt19937& random) {
  constexpr std::array rows = {"",
                               "## mine",
                               "> mine",
                               "  - mine",
                               "- [a](w/a.md) — old",
                               "- [b](w/b.md) — mine",
                               "> bellek: before.",
                               "- [z](w/z.md) — old",
                               "- [c](w/c.md) — new",
                               "| [d](w/d.md) | mine |"};
  std::string body;
  for (size_t count = random() % 10; count > 0; --count) body.append(rows.at(random() % rows.size())) += '\n';
  return body;
}

std::vector<std::string> rows_with(std::string_view text, std::string_view word) {
  std::vector<std::string> rows;
  for (const auto row : util::lines(text)) {
    if (util::contains(row, word)) rows.emplace_back(row);
  }
  return rows;
}

TEST(GeneratedBlock, KeepsAPersonsLinesListsEachPageAndSettlesAtOnce) {
  std::mt19937 random(13);
  GeneratedBlock block = block_of("abcde");
  block.introduction = "> bellek: read these.";
  for (int round = 0; round < 2000; ++round) {
    block.ending = cut_notice(random() % 2, "more page", "w");
    const std::string before = "<!-- x:start -->\n" + random_body(random) + "<!-- x:end -->\n";
    const std::string after = spliced(before, block);
    SCOPED_TRACE(before);
    ASSERT_EQ(rows_with(after, "mine"), rows_with(before, "mine"));
    ASSERT_EQ(spliced(after, block), after);
    ASSERT_THAT(rows_with(after, "old"), testing::IsEmpty());
    for (const char* link : {"(w/a.md)", "(w/c.md)", "(w/e.md)"})
      ASSERT_EQ(rows_with(after, link).size(), 1U);
  }
}

}  // namespace
}  // namespace bellek::store
