#include <gmock/gmock.h>

#include <random>

#include "learning/wording.hpp"
#include "recall/dates.hpp"
#include "util/text.hpp"

namespace bellek::learning {
namespace {

TEST(Dates, AreReadAsPeopleWriteThem) {
  for (const char* text : {"2027-03-14", "2027/3/14", "14.03.2027", "14/03/2027", "03/14/2027",
                           "March 14th, 2027", "14 Mar 2027", "14 MART 2027", "2027-03-14T09:00:00Z"}) {
    EXPECT_EQ(recall::parse_date(text), "2027-03-14") << text;
  }
  EXPECT_EQ(recall::parse_date("the 2027 migration"), std::nullopt);
  EXPECT_FALSE(recall::parse_date("03/04/2027"));
  EXPECT_FALSE(recall::parse_date("2027-02-30"));
}

TEST(Terse, LeavesTerseLinesAlone) {
  EXPECT_THAT(
      lint_terse("- Run `ls -a`; see docs/the/guide.md, \"the error\".\n- Plan A only; just one retry.\n"
                 "- Yalnızca bir worker; bir kez dene.\n\n```\nthe code\n```\n"),
      testing::IsEmpty());
}

TEST(Terse, KeepsWordsThatCarryMeaning) {
  EXPECT_THAT(lint_terse("- Not just admins.\n- Never deploy just after midnight.\n- Retry once a day.\n- "
                         "Bir istek = bir işlem.\n"),
              testing::IsEmpty());
  EXPECT_THAT(lint_terse("- Yavaş olabilir.").at(0).message, testing::Not(testing::HasSubstr("try:")));
}

TEST(Terse, ARewriteKeepsEveryNegationAndLiteral) {
  constexpr std::array kept = {"not",     "never",    "no",      "only",      "değil", "asla",
                               "yok",     "yalnızca", "`the a`", "src/the.c", "404",   "\"a very bad id\"",
                               "--really"};
  constexpr std::array dropped = {"the", "a", "really", "however,", "probably", "bir", "aslında", "belki"};
  std::mt19937 random(13);
  for (int round = 0; round < 300; ++round) {
    std::string line = "- basically";
    std::vector<std::string_view> needed;
    for (int count = 0; count < 12; ++count) {
      const bool keep = random() % 2 == 0;
      if (keep) needed.emplace_back(kept.at(random() % kept.size()));
      line.append(" ").append(keep ? needed.back() : dropped.at(random() % dropped.size()));
    }
    const std::string message = lint_terse(line).at(0).message;
    size_t at = message.find("try: ");
    for (const auto word : needed) ASSERT_NE(at = message.find(word, at + 1), std::string::npos) << message;
  }
}

TEST(Likeness, ASignOrANumberThatDiffersIsAContradiction) {
  constexpr std::string_view page = "# Cache\n\nIt is warm. Sessions are cached in Redis for 15 minutes.";
  EXPECT_EQ(contradicted_sentence("Sessions are not cached in Redis.", page),
            "Sessions are cached in Redis for 15 minutes");
  EXPECT_NE(contradicted_sentence("Redis caches sessions for 30 minutes.", page), "");
  EXPECT_TRUE(says_the_same("Redis caches sessions for 15 minutes.", page, 0.6F));
  EXPECT_FALSE(says_the_same("Invoices are never rounded.", page, 0.6F));
}

}  // namespace
}  // namespace bellek::learning
