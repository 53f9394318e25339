#include "health/repair.hpp"

#include <gmock/gmock.h>

#include "health/checks.hpp"
#include "learning/journal.hpp"
#include "support/project.hpp"

namespace bellek::health {
namespace {

using test::must;

std::vector<std::string> messages_about(const Workspace& workspace, std::string_view subject) {
  std::vector<std::string> messages;
  for (const Check& check : run_checks(workspace, Depth::thorough, {})) {
    if (check.subject == subject) messages.push_back(check.message);
  }
  return messages;
}

TEST(Repair, RemovesAnEntryThatAMergeDoubled) {
  const test::ScratchProject project;
  const Workspace workspace = project.workspace();
  const std::string path = must(learning::journal_add(workspace, {"Rolled back the migration"})).path;
  const std::string once = project.read(path);
  project.write(path, once + once.substr(once.find('\n') + 1));
  EXPECT_THAT(messages_about(workspace, "journal"), testing::ElementsAre(testing::HasSubstr("twice")));

  const Repairs repairs = repair(workspace, {}, util::no_progress);
  EXPECT_THAT(repairs.fixed, testing::Contains(path + " has each entry once"));
  EXPECT_THAT(repairs.faults, testing::IsEmpty());
  EXPECT_THAT(messages_about(workspace, "journal"), testing::IsEmpty());
}

TEST(CheckStore, NamesTheLineOfACitationThatFindsNoRule) {
  const test::ScratchProject project;
  project.write(".bellek/rules/git.md", "## [#git:push] · proven · high · before pushing\nSee [#git:pus].\n");
  const auto problems = must(check_store(project.workspace(), ""));
  ASSERT_EQ(problems.size(), 1);
  EXPECT_EQ(problems[0].line, 2);
  EXPECT_THAT(problems[0].message, testing::HasSubstr("the nearest is [#git:push]"));
}

}  // namespace
}  // namespace bellek::health
