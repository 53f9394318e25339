#include "recall/chunks.hpp"

#include <gmock/gmock.h>

#include <random>

#include "util/text.hpp"

namespace bellek::recall {
namespace {

std::string random_page(std::mt19937& random) {
  constexpr std::array pieces = {"\n\n## Başlık\n\n",       "\n\n", "\n- ", "\n```\n", "çok uzun bir cümle. ",
                                 "語語語語語語語語語語語語"};
  std::string page;
  for (int count = 0; count < 600; ++count) {
    page += pieces.at(random() % 20 == 0 ? random() % 4 : 4 + random() % 2);
    if (count % 50 == 49) page += fmt::format(" mark{}x ", count);
  }
  return page;
}

void expect_sound(std::string_view page, const Chunk& chunk) {
  const auto text = page.substr(chunk.begin, chunk.end - chunk.begin);
  EXPECT_LE(text.size(), 1100U);
  EXPECT_EQ(util::find_invalid_utf8(text), std::string::npos);
  EXPECT_EQ(chunk.line, 1 + std::ranges::count(page.substr(0, chunk.begin), '\n'));
}

TEST(Chunks, AreBoundedWholeCharactersAtTheRightLineAndLoseNoWord) {
  std::mt19937 random(5);
  for (int round = 0; round < 50; ++round) {
    const std::string page = random_page(random);
    std::string indexed;
    for (const Chunk& chunk : chunk_page({"p.md", store::Kind::wiki}, {page, 0}).chunks) {
      expect_sound(page, chunk);
      indexed += chunk.text;
    }
    for (int mark = 49; mark < 600; mark += 50)
      EXPECT_TRUE(util::contains(indexed, fmt::format("mark{}x", mark)));
  }
}

TEST(Chunks, IndexTheHeadingPathAndNoLinkTargetOrComment) {
  const auto page = chunk_page({"p.md", store::Kind::wiki},
                               {"# A\n## B\nSee [this](http://x.test/y) <!-- hidden -->.\n", 0});
  ASSERT_EQ(page.chunks.size(), 1U);
  EXPECT_EQ(page.chunks[0].text, "A › B\nSee [this] .");
}

}  // namespace
}  // namespace bellek::recall
