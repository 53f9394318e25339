#include <gmock/gmock.h>

#include "store/front_matter.hpp"
#include "store/status.hpp"
#include "util/markdown.hpp"

namespace bellek::store {
namespace {

TEST(FrontMatter, IsToldFromProseBetweenRules) {
  for (const char* page : {"---\nlayout: post\n---\n", "---\nSummary: a\nOwner: b\n---\n",
                           "# T\n\n---\ntags: [a]\nowner: b\n---\n", "---\n\nsummary: a\n\n---\n",
                           "---\nsummary: a\nbroken yaml\n---\n", "# T\n---\nasks:\n- a\n---\n"})
    EXPECT_GT(parse_front_matter(page).end, 0U) << page;
  for (const char* page :
       {"# T\n---\nMoney: cents\n---\n", "# T\n---\nmoney: cents\n---\n", "---\nŞube: İzmir\n---\n",
        "# T\n\n---\n\nStatus: accepted\n\nWe use it.\n\n---\n", "# T\n---\n## Why\n\ntype: none fits\n---\n",
        "---\n\nNote: read this\n\n---\n", "# T\n---\nStatus: open\nDecision: wait\n---\n", "# T\n---"})
    EXPECT_EQ(parse_front_matter(page).end, 0U) << page;
}

TEST(FrontMatter, AnItemWithAColonOrInDoubleBracketsIsText) {
  const auto matter =
      parse_front_matter("---\nasks:\n  - error: why?\n  - b\nsuperseded-by: [[next]]\n---\n");
  EXPECT_THAT(matter.list("asks"), testing::ElementsAre("error: why?", "b"));
  EXPECT_EQ(matter.text("superseded_by"), "next");
}

TEST(Comments, StayInCode) {
  EXPECT_EQ(util::without_comments("a <!-- `b` --> ``c ` <!-- d -->`` it`s <!-- e -->"),
            "a  ``c ` <!-- d -->`` it`s ");
  EXPECT_EQ(util::without_comments("- a\n  ```\n  <!-- b -->\n  ```\n  <!-- c -->"),
            "- a\n  ```\n  <!-- b -->\n  ```\n  ");
}

TEST(Comments, StayInAPassageThatStartsInsideCode) {
  const std::string page = "```\na\n<!-- b -->\n```\n<!-- c -->d";
  EXPECT_EQ(util::without_comments(page, 6, page.size()), "<!-- b -->\n```\nd");
}

std::string status_of(std::string_view text) {
  return closed_status(parse_page("a.md", text, Kind::adr), text, Kind::adr);
}

TEST(Status, IsReadFromEachTemplate) {
  for (const char* text :
       {"# T\n\nDate: 2020-01-01\n\n## Status\n\nAccepted\n\nSuperceded by [5](5.md)\n",
        "---\nstatus: superseded by ADR-5\n---\n", "# T\n\n- Status: ~~accepted~~ **Superseded**\n",
        "# T\n\n| | |\n|-|-|\n| Status | Replaced by 5 |\n", "# T\n\n> Superseded by 5.\n",
        "# T\n\n## Durum\n\nADR-5 ile değiştirildi\n", "# T\n\n## Status: Superseded\n\nText.\n",
        "# T\n\n## Context\n\nA.\n\n## Decision\n\nB.\n\n## Status\n\nAccepted, then superseded\n"})
    EXPECT_EQ(status_of(text), "superseded") << text;
  for (const char* text : {"# T\n\n**Durum:** KULLANIMDAN KALDIRILDI\n", "# T\n\n## Status\n\n⚠️ Obsolete\n"})
    EXPECT_EQ(status_of(text), "deprecated") << text;
  for (const char* text : {"---\ndurum: Reddedildi\n---\n", "# T\n\nStatus: 2020-01-01 withdrawn\n"})
    EXPECT_EQ(status_of(text), "rejected") << text;
}

TEST(Status, IsReadFromTitlesTablesAndChecklists) {
  for (const char* text :
       {"# [SUPERSEDED] T\n\nA.\n", "# T (superseded by 9)\n\nA.\n", "# ~~T~~\n\nA.\n",
        "# T\n\n| Date | Status |\n|-|-|\n| 2020 | Superseded |\n",
        "# T\n\nDate: 2020-01-01 | Status: Superseded\n", "+++\nstatus = \"superseded\"\n+++\n",
        "# T\n\n## Karar Durumu\n\nYerini ADR-7 aldı\n",
        "# T\n\n> **Note:** this decision was superseded by 9.\n",
        "# T\n\n## Status\n\n- [ ] Deprecated\n- [x] Superseded\n"})
    EXPECT_EQ(status_of(text), "superseded") << text;
  for (const char* text : {"# T\n\n## Status\n\n- [x] Accepted\n- [ ] Deprecated\n",
                           "# T (supersedes 3)\n\nA.\n", "# Remove deprecated calls\n\nA.\n",
                           "# T\n\n| Option | Status |\n|-|-|\n| A | Rejected |\n| B | Chosen |\n"})
    EXPECT_EQ(status_of(text), "") << text;
}

TEST(Status, OfADecisionThatHoldsIsNone) {
  for (const char* text :
       {"# T\n\n## Status\n\nAccepted. Supersedes [1](1.md).\n", "# T\n\nStatus: partially superseded by 5\n",
        "# T\n\nStatus: accepted (the alternative was rejected)\n", "# T\n\nSuperseded by: N/A\n",
        "# T\n\nStatus: proposed | rejected | accepted\n", "# T\n\n```\nstatus: rejected\n```\n",
        "# T\n\n## A\n\na\n\n## B\n\nb\n\n### Option 2\n\nStatus: rejected\n",
        "---\nstatus: accepted\n---\n# T\n\nStatus: rejected orders are kept\n",
        "# T\n\n## Status\n\nAccepted\n\nSupersedes [2. Deprecated endpoints](2.md)\n"})
    EXPECT_EQ(status_of(text), "") << text;
}

// A page about orders may list their statuses.
TEST(Status, InProseOfAPageThatIsNoDecisionIsNone) {
  for (const char* text :
       {"# Orders\n\n## Status\n\n- Pending: waits\n- Rejected: by the bank\n",
        "# Old API (deprecated)\n\nText.\n", "# Orders\n\nStatus: cancelled means refunded\n"})
    EXPECT_EQ(closed_status(parse_page("a.md", text, Kind::wiki), text, Kind::wiki), "") << text;
}

}  // namespace
}  // namespace bellek::store
