#include "recall/figures.hpp"

#include <gmock/gmock.h>

#include <random>

#include "recall/chunks.hpp"
#include "util/text.hpp"

namespace bellek::recall {
namespace {

std::string page_with_figures(std::mt19937& random) {
  const std::string data = "data:image/png;base64," + std::string(100, 'Q');
  const std::vector<std::string> pieces{"\n\n## Başlık\n\n",
                                        "\n\n",
                                        "\n- ",
                                        "\n```\n",
                                        "\n| a | b |\n|-|-|\n",
                                        "![é](" + data + ") ",
                                        "<img src=\"" + data + "\">",
                                        "| çok | uzun |\n",
                                        "│ kutu │──▶\n"};
  std::string page;
  for (int count = 0; count < 40; ++count) {
    const size_t choice = random() % pieces.size();
    for (size_t repeats = choice < 7 ? 1 : random() % 150; repeats > 0; --repeats) page += pieces[choice];
  }
  return page;
}

TEST(Figures, LeaveEveryChunkAtItsLineAndWithoutPictureData) {
  std::mt19937 random(7);
  for (int round = 0; round < 40; ++round) {
    const std::string page = page_with_figures(random);
    for (const Chunk& chunk : chunk_page({"p.md", store::Kind::wiki}, {page, 0}).chunks) {
      ASSERT_LT(chunk.begin, chunk.end);
      const std::string shown = page.substr(chunk.begin, chunk.end - chunk.begin);
      EXPECT_EQ(util::find_invalid_utf8(shown), std::string::npos);
      EXPECT_EQ(chunk.line, util::line_number(page, chunk.begin));
      EXPECT_FALSE(util::contains(shown + chunk.text, "QQQQ"));
    }
  }
}

TEST(Figures, AreNotFoundInPlainCodeOrAShortExample) {
  EXPECT_THAT(find_figures("```sh\nls | wc\ncd x\nmake\n```"), testing::IsEmpty());
  EXPECT_THAT(find_inline_pictures("Write `data:text/plain;base64,SGk=` there."), testing::IsEmpty());
}

}  // namespace
}  // namespace bellek::recall
