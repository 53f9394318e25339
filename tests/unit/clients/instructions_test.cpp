#include "machine.hpp"

namespace bellek::clients {
namespace {

using testing::ElementsAre;
using testing::UnorderedElementsAre;

class Instructions : public Machine {
 protected:
  std::vector<std::string> files() const {
    std::vector<std::string> names;
    for (const fs::path& file : instruction_files(options.project_root)) {
      names.push_back(file.lexically_relative(options.project_root));
    }
    return names;
  }
  void link(const fs::path& name, const fs::path& target) const {
    fs::create_symlink(target, options.project_root / name);
  }
};

TEST_F(Instructions, AClientIsPresentByItsProgramOrItsFolder) {
  write_program("bin/codex");
  write("home/.gemini/settings.json", "{}");
  EXPECT_FALSE(claude().is_present());
  EXPECT_TRUE(codex().is_present());
  EXPECT_TRUE(gemini().is_present());
  EXPECT_EQ(find_client("other"), nullptr);
}

TEST_F(Instructions, TheSharedFileIsTheDefault) {
  EXPECT_THAT(files(), ElementsAre("AGENTS.md"));
  write_program("bin/claude");
  EXPECT_THAT(files(), ElementsAre("AGENTS.md"));
  write("project/AGENTS.md", "");
  EXPECT_THAT(files(), ElementsAre("AGENTS.md"));
}

TEST_F(Instructions, EveryPresentClientGetsOne) {
  write("project/CLAUDE.md", "");
  EXPECT_THAT(files(), ElementsAre("CLAUDE.md"));
  write_program("bin/codex");
  write_program("bin/gemini");
  EXPECT_THAT(files(), ElementsAre("CLAUDE.md", "AGENTS.md", "GEMINI.md"));
  write("home/.gemini/settings.json", R"({"context": {"fileName": ["GEMINI.md", "AGENTS.md"]}})");
  EXPECT_THAT(files(), ElementsAre("CLAUDE.md", "AGENTS.md"));
}

TEST_F(Instructions, FilesThatHideTheSharedOneCarryTheBlockToo) {
  write("project/AGENTS.md", "");
  write("project/AGENTS.override.md", "");
  write("project/.claude/CLAUDE.md", "");
  EXPECT_THAT(files(), UnorderedElementsAre("AGENTS.md", "AGENTS.override.md", ".claude/CLAUDE.md"));
}

TEST_F(Instructions, AFileAboveTheProjectHidesTheSharedOneFromClaude) {
  write_program("bin/claude");
  write("project/AGENTS.md", "");
  write("CLAUDE.md", "");
  EXPECT_THAT(files(), UnorderedElementsAre("AGENTS.md", "CLAUDE.local.md"));
}

TEST_F(Instructions, AFileThatImportsAnotherIsLeftOut) {
  write("project/AGENTS.md", "");
  write("project/CLAUDE.md", "See @AGENTS.md.\n");
  write("project/GEMINI.md", "@./CLAUDE.md\n");
  EXPECT_THAT(files(), ElementsAre("AGENTS.md"));
  write("project/CLAUDE.md", "Write ` @AGENTS.md ` to me@AGENTS.md\n```\n@AGENTS.md\n```\n");
  EXPECT_THAT(files(), ElementsAre("CLAUDE.md", "AGENTS.md"));
}

TEST_F(Instructions, OfFilesThatImportEachOtherOneRemains) {
  write("project/CLAUDE.md", "@GEMINI.md\n");
  write("project/GEMINI.md", "@CLAUDE.md\n");
  EXPECT_THAT(files(), ElementsAre("GEMINI.md"));
}

TEST_F(Instructions, CodexFollowsNoImport) {
  write("project/CLAUDE.md", "");
  write("project/AGENTS.md", "@CLAUDE.md\n");
  EXPECT_THAT(files(), ElementsAre("CLAUDE.md", "AGENTS.md"));
}

TEST_F(Instructions, LinksAreListedOnceAndNeverLeadOutside) {
  write_program("bin/gemini");
  write("project/AGENTS.md", "");
  link("CLAUDE.md", "AGENTS.md");
  link("GEMINI.md", "../home/notes.md");
  EXPECT_THAT(files(), ElementsAre("AGENTS.md"));
  write("home/notes.md", "");
  EXPECT_THAT(files(), ElementsAre("AGENTS.md"));
}

}  // namespace
}  // namespace bellek::clients
