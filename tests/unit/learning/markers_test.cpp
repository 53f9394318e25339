#include <gmock/gmock.h>

#include <random>

#include "learning/markers.hpp"

namespace bellek::learning {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

TEST(Markers, AreFoundInlineOnTheirOwnAndOverSeveralLines) {
  EXPECT_THAT(
      find_markers(
          "A <!-- learning: one --> b <!--Learning:two-->\r\n\r\n<!-- learning:\r\nthree\r\n\r\nfour\r\n-->"),
      ElementsAre("one", "two", "three\n\nfour"));
  EXPECT_THAT(find_markers("1. Item\n\n    <!-- learning: under an item -->"), ElementsAre("under an item"));
}

TEST(Markers, MayHoldArrows) {
  EXPECT_THAT(
      find_markers("<!-- learning: paid --> sent --> done --> So. <!-- learning: a --> b\nb --> c\n-->"),
      ElementsAre("paid --> sent --> done", "a --> b\nb --> c"));
  EXPECT_THAT(find_markers("<!-- learning: a -->\nb --> c <!-- learning: d --> e\n\nf --> g"),
              ElementsAre("a", "d"));
}

TEST(Markers, TheOlderFormIsRead) {
  EXPECT_THAT(
      find_markers("<!-- learning\ntopic: auth\nkind: decision\nbody: tokens last\n  15 minutes\n-->"),
      ElementsAre("auth: tokens last\n15 minutes"));
}

TEST(Markers, InCodeAreExamples) {
  for (const char* text :
       {"```\n<!-- learning: x -->\n```", "~~~md\n<!-- learning: x -->\n~~~",
        "````\n```\n<!-- learning: x -->\n```\n````", "- a\n  ```\n  <!-- learning: x -->\n  ```",
        "> ```\n> <!-- learning: x -->\n> ```", "```\n<!-- learning: x -->", "Write `<!-- learning: x -->`.",
        "Write ``a ` <!-- learning: x -->``.", "Like so:\n\n    <!-- learning: x -->"}) {
    EXPECT_THAT(find_markers(text), IsEmpty()) << text;
  }
}

TEST(Markers, AfterCodeOrAStrayBacktickCount) {
  for (const char* text : {"```\ncode\n```\n<!-- learning: x -->", "`a` <!-- learning: x --> `b`",
                           "It`s so. <!-- learning: x -->", "```a``` <!-- learning: x -->"}) {
    EXPECT_THAT(find_markers(text), ElementsAre("x")) << text;
  }
}

TEST(Markers, AStrayBacktickDoesNotPairWithOneInside) {
  EXPECT_THAT(find_markers("Press the ` key. <!-- learning: it opens in `dev` builds -->"),
              ElementsAre("it opens in `dev` builds"));
  EXPECT_THAT(find_markers("`<!-- learning:` starts one and `-->` ends it"), IsEmpty());
}

TEST(Markers, MayHoldCodeAndAnotherComment) {
  for (const std::string payload :
       {"keep <!-- wiki:index:start --> in place", "`a --> b` is the syntax", "run\n```\nmake\n```"}) {
    EXPECT_THAT(find_markers("<!-- learning: " + payload + " -->\n<!-- learning: next -->"),
                ElementsAre(payload, "next"));
    EXPECT_THAT(find_markers("So. <!-- learning: " + payload + " -->\n<!-- learning: next -->"),
                ElementsAre(payload, "next"));
  }
}

TEST(Markers, ThatAreEmptyOrOpenHoldNothing) {
  EXPECT_THAT(
      find_markers("<!-- learning --> <!-- learning: --> <!-- learning curve --> <!-- learning: open"),
      IsEmpty());
  EXPECT_THAT(find_markers("<!-- learning: open\ntext\n<!-- learning: closed -->"), ElementsAre("closed"));
}

TEST(Markers, WhateverComesLaterAnOpeningOneIsFound) {
  constexpr std::array pieces = {
      "<!-- learning: ", "<!--", "-->", "`", "```", "\n", "\n\n", "    ", "é", "~~~"};
  std::mt19937 random(11);
  for (int round = 0; round < 2000; ++round) {
    std::string text = "<!-- learning: first -->\n\n";
    for (int count = 0; count < 20; ++count) text += pieces.at(random() % pieces.size());
    EXPECT_EQ(find_markers(text).at(0), "first");
  }
}

}  // namespace
}  // namespace bellek::learning
