#include "steering/note_triggers.hpp"

#include <fmt/format.h>

#include <gmock/gmock.h>

#include "util/paths.hpp"
#include "util/text.hpp"

namespace bellek::steering {
namespace {

constexpr std::string_view k_lint =
    "pkg/db.go:12:3: Error return value of `f.Close` is not checked (errcheck)";
constexpr std::string_view k_lock = "fatal: the ledger lock is held by process 4711";

PrintedErrors::Match match(std::string_view quoted, std::string_view output, bool has_failed = false) {
  return PrintedErrors(output, has_failed)
      .match(error_signatures(fmt::format("```\n{}\n```", quoted), false));
}

bool matches(std::string_view pattern, std::string_view command) {
  const auto words = util::split(command, ' ');
  return command_matches(pattern, std::vector<std::string>(words.begin(), words.end()));
}

TEST(PrintedErrors, CountsTheSharedRunsOfFiveWords) {
  EXPECT_EQ(match(k_lock, k_lock).shared, 4);
  EXPECT_EQ(match(k_lock, "FATAL: the ledger lock is held by process 9").shared, 4);
  EXPECT_EQ(match(k_lock, "error: the ledger lock is held elsewhere").shared, 1);
  EXPECT_EQ(match(k_lock, "error: the ledger lock is free").shared, 0);
}

TEST(PrintedErrors, NeedsAShortMessageWhole) {
  EXPECT_EQ(match("unknown ledger flavour", "x: unknown ledger flavour given").shared, 1);
  EXPECT_EQ(match("unknown ledger flavour", "unknown ledger name").shared, 0);
  EXPECT_EQ(match("unknown ledger", "unknown ledger").shared, 0);
}

TEST(PrintedErrors, KnowsACheckByItsNameAndAFileBehindATaskRunnersPrefix) {
  for (const char* prefix : {"", "[lint:go] ", "web-1  | "}) {
    const auto found = match(k_lint, fmt::format("{}cmd/a.go:1:9: something else (errcheck)", prefix));
    EXPECT_EQ(found.shared, 1) << prefix;
    EXPECT_EQ(found.extension, util::extension_of("a.go")) << prefix;
  }
  EXPECT_EQ(PrintedErrors("a.go:1:9: odd (gosec)", false).match(check_signatures("gosec-paths")).shared, 1);
  EXPECT_EQ(match(k_lint, "error in the summary (errcheck)").shared, 0);
}

TEST(PrintedErrors, IgnoresColours) {
  EXPECT_EQ(match(k_lock, "\x1b[1;31m\x1b[Kfatal\x1b[0m: the ledger lock is held by process 1").shared, 4);
}

TEST(PrintedErrors, EverydayFailuresMatchNothing) {
  for (const char* line : {"exit status 1", "ERROR task failed with exit code 2", "FAIL build failed",
                           "Traceback (most recent call last):"})
    EXPECT_EQ(match(line, line, true).shared, 0) << line;
}

TEST(PrintedErrors, ALineThatReadsLikeNoErrorCountsOnlyAfterAFailure) {
  const char* line = "the ledger needs another snapshot";
  EXPECT_EQ(match(line, line, false).shared, 0);
  EXPECT_EQ(match(line, line, true).shared, 1);
  EXPECT_EQ(match(k_lock, fmt::format("docs/locks.md:4:{}", k_lock), true).shared, 0);
}

TEST(PrintedErrors, ReadsBothEndsOfManyLines) {
  std::string lines;
  for (int count = 0; count < 500; ++count) lines += "error again\n";
  EXPECT_EQ(match(k_lock, fmt::format("{}\n{}", k_lock, lines), true).shared, 4);
  EXPECT_EQ(match(k_lock, fmt::format("{}{}", lines, k_lock), true).shared, 4);
  EXPECT_EQ(match(k_lock, fmt::format("{0}{1}\n{0}", lines, k_lock), true).shared, 0);
}

TEST(ErrorSignatures, LeaveOutCommandsAndSource) {
  EXPECT_EQ(error_signatures("```\n$ make the ledger snapshot again\n```", false), "");
  EXPECT_EQ(error_signatures("```sh\nmake the ledger snapshot again\n```", false), "");
  EXPECT_EQ(error_signatures("```\nmake the ledger snapshot again\n```", true), "");
  EXPECT_EQ(error_signatures("```text\nmake the ledger snapshot again\n```", false).size(), 8);
}

TEST(CommandMatches, TakesTheFirstWordAndTheOthersInOrder) {
  EXPECT_TRUE(matches("git push --force", "git -C y push origin --force"));
  EXPECT_TRUE(matches("./dev test", "dev test"));
  EXPECT_TRUE(matches("mise run lint*", "mise run lint:go"));
  EXPECT_FALSE(matches("git push --force", "git --force push"));
  EXPECT_FALSE(matches("git push --force", "git push --force-with-lease"));
  EXPECT_FALSE(matches("git push", "echo git push"));
  EXPECT_FALSE(matches("", "git"));
}

TEST(ImpliedFiles, ComeFromEvidenceExpiryAndCodeButAreNeverMarkdown) {
  const auto matter = store::parse_front_matter(
      "---\nevidence: [tests/a_test.py::test_x, README.md, 'https://example.org/page.html']\n"
      "expires_when: changed src/b.py#run\n---\n");
  EXPECT_EQ(implied_files(matter, "See `./c.go:12` and `docs/d.md`, but not e.rs."),
            "c.go\nsrc/b.py\ntests/a_test.py");
}

}  // namespace
}  // namespace bellek::steering
