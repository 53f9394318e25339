#include "clients/transcript.hpp"

#include <sys/stat.h>

#include <nlohmann/json.hpp>
#include <random>

#include "machine.hpp"
#include "util/text.hpp"

namespace bellek::clients {
namespace {

using nlohmann::json;
using test::must;
using testing::Each;
using testing::ElementsAre;
using testing::Field;
using testing::IsEmpty;
using testing::Not;
using testing::UnorderedElementsAreArray;

constexpr std::uint64_t k_no_limit = UINT64_MAX;
constexpr const char* k_marked = "Done. <!-- learning: a.txt is the greeting file -->";
constexpr const char* k_from_subagent = "Checked. <!-- learning: from a subagent -->";

std::vector<std::string> all_recordings() {
  return {recording(claude(), "session.jsonl"), recording(claude(), "subagent.jsonl"),
          recording(claude(), "2.1.150.jsonl"), recording(codex(), "session.jsonl"),
          recording(codex(), "subagent.jsonl"), recording(codex(), "0.140.0.jsonl"),
          recording(gemini(), "resumed.jsonl"), recording(gemini(), "compressed-twice.jsonl")};
}

// A line of Claude Code's. `escaped` goes between the quotes as it is.
std::string said(const std::string& escaped) {
  return R"({"type":"assistant","message":{"content":[{"type":"text","text":")" + escaped + "\"}]}}\n";
}

class Transcript : public Machine {
 protected:
  TranscriptRead scan(std::string_view bytes, TranscriptCursor from = {}, std::string_view needle = "<!--",
                      std::uint64_t limit = k_no_limit) const {
    return must(read_agent_texts(write("chat.jsonl", bytes), from, needle, limit));
  }

  std::vector<std::string> texts(std::string_view bytes, TranscriptCursor from = {},
                                 std::string_view needle = "<!--") const {
    std::vector<std::string> all;
    for (const AgentText& found : scan(bytes, from, needle).texts) all.push_back(found.text);
    return all;
  }
};

TEST_F(Transcript, GivesEachTextOnceWithItsConversation) {
  const std::string in_claude = "e5117c67-e4a8-49f1-beeb-f9f234aaa03e";
  const std::string in_codex = "01a2d482-2f69-71f3-a7c7-21d1784958d1";
  const fs::path cwd = "/scratch/project";
  EXPECT_THAT(scan(recording(claude(), "session.jsonl")).texts,
              ElementsAre(AgentText{k_marked, in_claude, cwd}));
  EXPECT_THAT(scan(recording(codex(), "session.jsonl")).texts,
              ElementsAre(AgentText{k_marked, in_codex, cwd}));
  EXPECT_THAT(scan(recording(claude(), "subagent.jsonl")).texts,
              ElementsAre(AgentText{k_from_subagent, in_claude, cwd}));
  EXPECT_THAT(scan(recording(codex(), "subagent.jsonl")).texts,
              ElementsAre(AgentText{k_from_subagent, in_codex, cwd}));
}

TEST_F(Transcript, ReadsOlderFormats) {
  EXPECT_THAT(texts(recording(claude(), "2.1.150.jsonl")), ElementsAre(k_marked));
  EXPECT_THAT(texts(recording(codex(), "0.140.0.jsonl"), {}, ""),
              ElementsAre("MK_first_answer", "MK_mid_turn", "MK_after", "MK_last"));
  EXPECT_THAT(scan(recording(codex(), "0.140.0.jsonl"), {}, "MK_last").texts,
              ElementsAre(Field(&AgentText::session, "01a2d483-3d7a-7810-801d-d6f6347f1a21")));
}

TEST_F(Transcript, AGeminiSubagentBelongsToItsParent) {
  write("tmp/app/.project_root", "/code/app\n");
  const auto first_text = [&](const char* name) {
    const fs::path file = write(name, recording(gemini(), "compressed-twice.jsonl"));
    return must(read_agent_texts(file, {}, "<!--", k_no_limit)).texts.at(0);
  };
  EXPECT_EQ(first_text("tmp/app/chats/session-1.jsonl").session, "f279ebae-1e0a-4379-81e5-44f56e167622");
  EXPECT_EQ(first_text("tmp/app/chats/parent/child.jsonl"),
            (AgentText{std::string("MK_answer1 ") + k_marked, "parent", "/code/app"}));
}

TEST_F(Transcript, NoRecordingGivesASummaryOrAPrompt) {
  for (const std::string& recorded : all_recordings()) {
    EXPECT_THAT(texts(recorded, {}, ""), Not(IsEmpty()));
    EXPECT_THAT(texts(recorded, {}, ""),
                Each(Not(testing::ContainsRegex("SUMMARY|Change hello|hook_context"))));
  }
}

TEST_F(Transcript, OnlyTheAgentsOwnWordsCount) {
  const std::string others = util::replace_all(R"(
{"type":"user","message":{"content":[{"type":"text","text":@}]}}
{"type":"user","isCompactSummary":true,"message":{"content":@}}
{"type":"attachment","attachment":{"type":"hook_additional_context","content":[@]}}
{"type":"assistant","message":{"content":[{"type":"thinking","thinking":@,"text":@}]}}
{"type":"assistant","message":{"content":[{"type":"tool_use","input":{"type":"text","text":@}}]}}
{"type":"assistant","message":{"model":"<synthetic>","content":[{"type":"text","text":@}]}}
{"type":"assistant","agentId":"acompact-1","message":{"content":[{"type":"text","text":@}]}}
{"type":"response_item","payload":{"type":"agent_message","message":@}}
{"type":"event_msg","payload":{"type":"user_message","message":@}}
{"type":"event_msg","payload":{"type":"item_completed","item":{"type":"Plan","content":[{"type":"Text","text":@}]}}}
{"type":"gemini","content":"","thoughts":[{"text":@}],"toolCalls":[{"result":[{"text":@}]}]}
{"type":"gemini","content":[{"text":@,"thought":true},{"functionCall":{"args":{"text":@}}}]}
{"type":"assistant","message":@}
[@]
)",
                                               "@", R"("<!-- no -->")");
  EXPECT_THAT(texts(others + said("<!-- yes -->") + said("plain")), ElementsAre("<!-- yes -->"));
}

TEST_F(Transcript, TakesAnySpelling) {
  EXPECT_THAT(texts(said(R"(\u003c!-- a)") + said(R"(<\u0021\u002D- b)") + said(R"(\\u003c!-- no)")),
              ElementsAre("<!-- a", "<!-- b"));
  EXPECT_THAT(texts(said(R"(\u011f \"x\")"), {}, "ğ \"x"), ElementsAre("ğ \"x\""));
  EXPECT_THAT(
      texts("\xEF\xBB\xBF" + util::replace_all(said("<!-- \\ud83d") + said("<!-- \xFF"), "\n", "\r\n")),
      ElementsAre("<!-- \uFFFD", "<!-- \uFFFD"));
}

TEST_F(Transcript, ATornLineCostsOnlyItself) {
  const std::string torn = said("<!-- torn");
  for (size_t size = 1; size + 1 < torn.size(); ++size) {
    for (const char* between : {"\n", ""}) {
      const std::string bytes = said("<!-- a") + torn.substr(0, size) + between + said(R"(<!-- \"}\\)");
      EXPECT_THAT(texts(bytes), ElementsAre("<!-- a", R"(<!-- "}\)")) << bytes;
    }
  }
}

TEST_F(Transcript, TheLastLineIsPassedOnlyWhenItIsComplete) {
  const std::string first = said("one");
  const std::string both = first + said("<!-- two");
  const TranscriptRead unfinished = scan(both.substr(0, both.size() - 2));
  EXPECT_EQ(unfinished.cursor.offset, first.size());
  EXPECT_TRUE(unfinished.reached_end);

  const TranscriptRead unterminated = scan(both.substr(0, both.size() - 1), unfinished.cursor);
  EXPECT_EQ(unterminated.texts.size(), 1);
  EXPECT_THAT(texts(both + said("<!-- three"), unterminated.cursor), ElementsAre("<!-- three"));
}

TEST_F(Transcript, AReplacedOrTruncatedFileIsReadAgain) {
  const std::string bulk = said(std::string(10'000, 'x'));
  const TranscriptCursor cursor = scan(said("<!-- a") + bulk + said("<!-- b")).cursor;
  EXPECT_THAT(texts(said("<!-- a") + bulk + said("<!-- b"), cursor), IsEmpty());
  EXPECT_THAT(texts(said("<!-- a"), cursor), ElementsAre("<!-- a"));
  EXPECT_THAT(texts(said("<!-- c") + bulk + said("<!-- b"), cursor), ElementsAre("<!-- c", "<!-- b"));
  EXPECT_THAT(texts(said("<!-- a") + bulk + said("<!-- c") + bulk, cursor), ElementsAre("<!-- a", "<!-- c"));
}

TEST_F(Transcript, StopsAtALineEndPastTheLimit) {
  const std::string line = said("<!--");
  const TranscriptRead read = scan(line + line + line, {}, "<!--", line.size() + 1);
  EXPECT_EQ(read.cursor.offset, 2 * line.size());
  EXPECT_FALSE(read.reached_end);
  EXPECT_TRUE(scan(line + line + line, read.cursor, "<!--", 0).reached_end);
}

TEST_F(Transcript, HugeLinesArePassedOver) {
  const std::string huge = said("<!--" + std::string(size_t{20} << 20U, 'x'));
  const std::string crowded =
      json{{"a", std::vector<int>(50'000)}, {"type", "gemini"}, {"content", "<!-- b"}}.dump();
  EXPECT_THAT(texts(said("<!-- a") + huge + crowded + "\n"), ElementsAre("<!-- a", "<!-- b"));
}

TEST_F(Transcript, AMissingFileOrAPipeIsRefused) {
  EXPECT_EQ(read_agent_texts(root() / "none", {}, "", 1).error().fault, Fault::missing);
  mkfifo((root() / "pipe").c_str(), 0600);
  EXPECT_EQ(read_agent_texts(root() / "pipe", {}, "", 1).error().fault, Fault::invalid);
}

TEST_F(Transcript, CuttingAnywhereAndResumingGivesTheSameTexts) {
  const std::vector<std::string> recordings = all_recordings();
  for (unsigned seed = 0; seed < 96; ++seed) {
    std::mt19937 random(seed);
    const std::string& recorded = recordings[seed % recordings.size()];
    const std::string whole = random() % 2 == 0 ? recorded : util::replace_all(recorded, "\n", "\r\n");
    const std::string_view needle = random() % 2 == 0 ? "" : "<!--";
    std::vector<AgentText> gathered;
    TranscriptRead read;
    for (size_t size = 0; size < whole.size() || !read.reached_end;) {
      size += random() % 2000;
      if (random() % 3 == 0) size = std::min(whole.find_first_of("\r\n", size), whole.size());
      read = scan(whole.substr(0, size), read.cursor, needle, random() % 3000);
      gathered.insert(gathered.end(), read.texts.begin(), read.texts.end());
    }
    ASSERT_EQ(gathered, scan(whole, {}, needle).texts) << "seed " << seed;
  }
}

class Search : public Machine {
 protected:
  // One conversation of each client's, and a subagent of each, that started in `cwd`.
  std::vector<fs::path> converse(const std::string& cwd, const std::string& slug) const {
    const auto copy = [&](const Client& client, const char* name, const fs::path& file) {
      return write(file, util::replace_all(recording(client, name), "/scratch/project", cwd));
    };
    write("g/.gemini/tmp/" + slug + "/.project_root", cwd);
    return {copy(claude(), "session.jsonl", "c/projects/" + slug + "/s.jsonl"),
            copy(claude(), "subagent.jsonl", "c/projects/" + slug + "/s/subagents/agent-a.jsonl"),
            copy(codex(), "session.jsonl", "x/archived_sessions/" + slug + ".jsonl"),
            copy(codex(), "subagent.jsonl", "x/sessions/2027/01/02/" + slug + ".jsonl"),
            copy(gemini(), "resumed.jsonl", "g/.gemini/tmp/" + slug + "/chats/session-1.jsonl"),
            copy(gemini(), "resumed.jsonl", "g/.gemini/tmp/" + slug + "/chats/parent/child.jsonl")};
  }
};

TEST_F(Search, FindsAProjectsConversationsAndNoOthers) {
  const std::vector<fs::path> roots{"/code/ğ app🐘", "/trees/b"};
  const auto belongs = [&](const fs::path& cwd) {
    return util::is_within(cwd, roots[0]) || util::is_within(cwd, roots[1]);
  };
  std::vector<fs::path> expected = converse("/code/ğ app🐘", "-code---app--");
  for (const fs::path& file : converse("/trees/b/src", "-trees-b-src")) expected.push_back(file);
  converse("/trees/b-two", "-trees-b-two");
  write("x/sessions/broken.jsonl", "{");
  EXPECT_THAT(find_transcripts(belongs, roots), IsEmpty());

  set_variable("CLAUDE_CONFIG_DIR", root() / "c");
  set_variable("CODEX_HOME", root() / "x");
  set_variable("GEMINI_CLI_HOME", root() / "g");
  EXPECT_THAT(find_transcripts(belongs, roots), UnorderedElementsAreArray(expected));
}

}  // namespace
}  // namespace bellek::clients
