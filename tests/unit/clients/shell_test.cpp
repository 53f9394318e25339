#include "clients/shared/shell.hpp"

#include "machine.hpp"

namespace bellek::clients {
namespace {

class ShellReads : public Machine {
 protected:
  // The files that `script` reads in the project, relative to it and joined with commas.
  std::string reads(std::string_view script) const {
    std::string names;
    for (const fs::path& file : files_read_by(script, options.project_root)) {
      names += (names.empty() ? "" : ",") + file.lexically_relative(options.project_root).string();
    }
    return names;
  }
};

TEST_F(ShellReads, TakesOperandsButNotOptionsOrPatterns) {
  EXPECT_EQ(reads("cat a.md ./b.md a.md"), "a.md,b.md");
  EXPECT_EQ(reads("head -n 20 a.md; tail -5 b.md"), "a.md,b.md");
  EXPECT_EQ(reads("nl -ba a.md | sed -n '1,80p'"), "a.md");
  EXPECT_EQ(reads("sed -n -e 1p a.md"), "a.md");
  EXPECT_EQ(reads("rg -n -C 3 --glob '*.md' 'x|y' a.md"), "a.md");
  EXPECT_EQ(reads("grep -- -x a.md"), "a.md");
  EXPECT_EQ(reads("LC_ALL=C /bin/cat ~/a.md"), "../home/a.md");
}

TEST_F(ShellReads, FollowsQuotesAndRedirections) {
  EXPECT_EQ(reads(R"(cat 'a b.md' "c\"d.md" e\ f.md)"), "a b.md,c\"d.md,e f.md");
  EXPECT_EQ(reads("cat a.md 2>&1 >out.md \\\n b.md # cat c.md"), "a.md,b.md");
  EXPECT_EQ(reads("head <a.md && echo $(cat b.md)"), "a.md,b.md");
  EXPECT_EQ(reads("cat >new.md <<'END'\ncat no.md\nit's\nEND\ncat a.md"), "a.md");
  EXPECT_EQ(reads("bash -lc 'cat a.md'"), "a.md");
}

TEST_F(ShellReads, FollowsChangesOfFolder) {
  write("project/sub/a.md", "");
  EXPECT_EQ(reads("cd sub && cat a.md"), "sub/a.md");
  EXPECT_EQ(reads("cd project && cat a.md"), "a.md") << "the client reported the folder after the cd";
  EXPECT_EQ(reads("cd $DIR && cat a.md"), "");
  EXPECT_EQ(reads("rg x sub"), "");
}

TEST_F(ShellReads, LeavesOutWhatIsNotARead) {
  for (const char* script : {"echo cat a.md", "rm a.md", "sed -i s/a/b/ a.md", "rg --files a.md",
                             "cat $F *.md", "git commit -m 'x; cat a.md'", "cat -", ""}) {
    EXPECT_EQ(reads(script), "") << script;
  }
}

TEST_F(ShellReads, AScriptCutAnywhereIsStillRead) {
  const std::string_view script = "cat a.md; (x \"y\\\"\" 'z' 2>&1 <<-E `w` \\\n) <\n\tE\n# c";
  for (size_t size = 8; size <= script.size(); ++size) EXPECT_EQ(reads(script.substr(0, size)), "a.md");
}

}  // namespace
}  // namespace bellek::clients
