#include "util/text.hpp"

#include <gmock/gmock.h>

#include <random>

#include "support/scratch.hpp"
#include "util/process.hpp"

namespace bellek::util {
namespace {

TEST(Text, LinesEndWithLfOrCrlf) {
  EXPECT_THAT(lines("a\r\n\nb\n"), testing::ElementsAre("a", "", "b"));
  EXPECT_THAT(lines(""), testing::IsEmpty());
}

TEST(Text, CuttingNeverSplitsACharacterOrExceedsTheBudget) {
  const std::string text = "ığdır 🐘🐘 şifre 語語";
  for (size_t bytes = 0; bytes <= text.size(); ++bytes) {
    for (const auto& cut :
         {std::string(head(text, bytes)), std::string(tail(text, bytes)), shorten(text, bytes)}) {
      EXPECT_LE(cut.size(), bytes);
      EXPECT_EQ(find_invalid_utf8(cut), std::string::npos);
    }
  }
}

TEST(Text, AnyBytesBecomePrintable) {
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    std::string bytes(40, '\0');
    for (char& byte : bytes) byte = static_cast<char>(random());
    const std::string text = printable(bytes);
    EXPECT_EQ(find_invalid_utf8(text), std::string::npos);
    EXPECT_EQ(text.find_first_of("\x1b\r\x07"), std::string::npos);
  }
  EXPECT_EQ(printable("çay\t☕\n"), "çay\t☕\n");
}

TEST(Text, AQuotedWordReachesTheShellAsItIs) {
  const std::string word = R"(it's $HOME `id` "a" \ *)";
  EXPECT_EQ(test::must(run({{"sh", "-c", "printf %s " + shell_quote(word)}})).output, word);
}

}  // namespace
}  // namespace bellek::util
