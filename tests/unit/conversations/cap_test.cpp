#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <random>

#include "conversations/cap.hpp"
#include "support/scratch.hpp"
#include "util/text.hpp"

namespace bellek::conversations {
namespace {

using nlohmann::json;
using test::must;
using testing::HasSubstr;
using testing::Not;

std::vector<std::string> parts_of(const Digest& digest, const std::vector<size_t>& budgets,
                                  bool plain_messages = true) {
  return make_cap(digest, {budgets, "show", plain_messages}).parts;
}

void open_turn(Digest& digest, const Act& act) {
  ++digest.reading.turn;
  digest.add(act);
}

std::string numbered_lines(const char* word, int count) {
  std::string text;
  for (int line = 0; line < count; ++line) text += fmt::format("{} {} of the text\n", word, line);
  return text;
}

// A conversation in Claude Code's format, with every kind of act and texts of all sizes.
class Inventor {
 public:
  explicit Inventor(unsigned seed) : m_random(seed) {}

  size_t below(size_t limit) { return m_random() % limit; }

  std::string transcript() {
    for (size_t left = below(150); left > 0; --left) add_step();
    return m_lines;
  }

 private:
  std::string words() {
    constexpr std::array vocabulary{"yes",     "🐘", "ışık", "\n", "I decided so.", "password=Tr0ub4dor33",
                                    "\x1b[31m"};
    std::string text;
    for (size_t left = 1 + below(size_t{1} << below(11)); left > 0; --left)
      text += below(3) == 0 ? fmt::format("name_{} ", below(3000))
                            : vocabulary.at(below(vocabulary.size())) + std::string(" ");
    return text;
  }

  void add(const char* role, const json& content) {
    m_lines +=
        json{{"type", role}, {"cwd", "/p"}, {"sessionId", "s"}, {"message", {{"content", content}}}}.dump() +
        '\n';
  }

  void add_call(const char* tool, const json& input, const std::string& error = "") {
    const std::string id = std::to_string(m_lines.size());
    add("assistant", {{{"type", "tool_use"}, {"id", id}, {"name", tool}, {"input", input}}});
    add("user",
        {{{"type", "tool_result"}, {"tool_use_id", id}, {"content", error}, {"is_error", !error.empty()}}});
  }

  void add_step() {
    const size_t kind = below(12);
    if (kind < 3) add("user", words());
    if (kind == 3 || kind == 4) add("assistant", words());
    if (kind == 5) add_call("Bash", {{"command", words()}}, below(2) == 0 ? "" : "Exit code 1\n" + words());
    if (kind == 6)
      add_call("Edit", {{"file_path", fmt::format("/p/{}.c", below(50))}, {"new_string", words()}});
    if (kind == 7) add_call("TodoWrite", {{"todos", {{{"content", words()}, {"status", "pending"}}}}});
    if (kind == 8) add_call("ExitPlanMode", {{"plan", words()}});
    if (kind > 8) {
      const char* operation = kind == 9 ? "enqueue" : "remove";
      m_lines +=
          json{{"type", "queue-operation"}, {"operation", operation}, {"content", words()}}.dump() + '\n';
    }
  }

  std::mt19937 m_random;
  std::string m_lines;
};

// Cuts fall anywhere, also inside a line, and the digest is saved and loaded at each.
void expect_same_in_pieces(const std::string& transcript, Inventor& inventor, size_t longest_piece) {
  const test::Scratch scratch;
  Digest stepwise;
  std::ofstream file(scratch / "t", std::ios::binary);
  for (size_t written = 0; written < transcript.size();) {
    const std::string piece = transcript.substr(written, 1 + inventor.below(longest_piece));
    file << piece << std::flush;
    written += piece.size();
    must(stepwise.catch_up(scratch / "t"));
    EXPECT_THAT(stepwise.pack(), Not(HasSubstr("Tr0ub4dor33")));
    stepwise = Digest::unpack(stepwise.pack()).value();
  }
  Digest whole;
  must(whole.catch_up(scratch / "t"));
  EXPECT_EQ(parts_of(stepwise, {9500, 9900}), parts_of(whole, {9500, 9900}));
  // A search for rewinds notes how long the file was at that moment.
  stepwise.reading.cursor.rewinds.surveyed = whole.reading.cursor.rewinds.surveyed;
  EXPECT_TRUE(stepwise.pack() == whole.pack());
}

TEST(Cap, ReadingInPiecesGivesTheSameAsReadingWhole) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    SCOPED_TRACE(seed);
    Inventor inventor(seed);
    expect_same_in_pieces(inventor.transcript(), inventor, 8000);
  }
}

TEST(Cap, SoDoTheClientsOwnTranscripts) {
  Inventor inventor(1);
  size_t count = 0;
  for (const auto& file : fs::recursive_directory_iterator(TEST_DATA "/clients")) {
    if (file.path().extension() != ".jsonl") continue;
    SCOPED_TRACE(file.path());
    expect_same_in_pieces(must(util::read_file(file)), inventor, 200);
    ++count;
  }
  EXPECT_GE(count, 8);
}

TEST(Cap, NoBudgetIsExceededAndNoCharacterCut) {
  const test::Scratch scratch;
  for (unsigned seed = 0; seed < 60; ++seed) {
    Inventor inventor(seed);
    Digest digest;
    must(digest.catch_up(scratch.write("t", inventor.transcript())));
    for (int round = 0; round < 25; ++round) {
      std::vector<size_t> budgets(3);
      for (size_t& budget : budgets) budget = inventor.below(size_t{64} << inventor.below(10));
      const std::vector<std::string> parts = parts_of(digest, budgets, round % 5 != 0);
      for (size_t at = 0; at < parts.size(); ++at) {
        EXPECT_LE(parts[at].size(), budgets[at]) << seed;
        EXPECT_EQ(util::find_invalid_utf8(parts[at]), std::string::npos) << seed;
      }
    }
  }
}

TEST(Cap, WhatTheFirstPartCannotHoldTravelsInTheNext) {
  Digest digest;
  const std::string paste = numbered_lines("paste", 200) + "end";
  open_turn(digest, {Act::Kind::person, "Plan the move"});
  EXPECT_THAT(parts_of(digest, {4500, 9900}), testing::ElementsAre(HasSubstr("Plan the move"), ""));
  open_turn(digest, {Act::Kind::person, paste});
  open_turn(digest, {Act::Kind::plan, numbered_lines("step", 500)});
  const std::vector<size_t> budgets{4500, 7000, 9900};
  const Cap cap = make_cap(digest, {budgets, "show"});
  EXPECT_THAT(cap.parts[0], testing::AllOf(HasSubstr("Plan the move"), Not(HasSubstr("Messages clipped"))));
  EXPECT_THAT(cap.parts[2], testing::AllOf(HasSubstr(paste), HasSubstr("redo nothing")));
  const std::string carried = cap.parts[1] + cap.parts[2];
  for (int line = 0; line < 500; ++line)
    EXPECT_THAT(carried, HasSubstr(fmt::format("step {} of the text\n", line)));
  EXPECT_EQ(cap.clipped + cap.left_out, 0);
}

TEST(Cap, LeavesOutOnlyThePlainMessagesWhereTheClientKeepsThem) {
  Digest digest;
  digest.add({Act::Kind::agent, "Shall I drop the table?"});
  open_turn(digest, {Act::Kind::person, "a plain message"});
  open_turn(digest, {Act::Kind::person, "an answer", "answering"});
  const std::vector<std::string> parts = parts_of(digest, {4500, 9900}, false);
  EXPECT_THAT(parts[0],
              HasSubstr("before message #1: Shall I drop the table?\n#2 Person, answering: an answer"));
  EXPECT_THAT(parts[0], Not(HasSubstr("a plain message")));
  EXPECT_EQ(parts[1], "");
}

TEST(Cap, AVeryLongConversationStaysSmallAndKeepsItsFirstMessageRulesAndPlan) {
  Digest digest;
  open_turn(digest, {Act::Kind::person, "the first message"});
  for (int number = 0; number < 1500; ++number) {
    if (number == 50) open_turn(digest, {Act::Kind::person, "Never touch the schema"});
    if (number == 100) open_turn(digest, {Act::Kind::plan, numbered_lines("step", 100)});
    digest.add({Act::Kind::agent, numbered_lines("answer", 100)});
    open_turn(digest, {Act::Kind::person, fmt::format("message_{} {}", number, std::string(3000, 'x'))});
  }
  EXPECT_LT(digest.pack().size(), size_t{1} << 20U);
  const std::vector<std::string> parts = parts_of(digest, {9500, 9900});
  EXPECT_THAT(parts[0], testing::AllOf(HasSubstr("the first message"), HasSubstr("message_1499 "),
                                       HasSubstr("Never touch the schema")));
  EXPECT_THAT(parts[0] + parts[1], HasSubstr(numbered_lines("step", 100)));
}

TEST(Cap, AnOldShortReplyDoesNotFillAGapWithoutWhatItAnswered) {
  Digest digest;
  open_turn(digest, {Act::Kind::person, "the first message"});
  digest.add({Act::Kind::agent, "Shall I drop the table?"});
  open_turn(digest, {Act::Kind::person, "yes"});
  for (int number = 0; number < 60; ++number)
    open_turn(digest, {Act::Kind::person, fmt::format("{} {}", number, std::string(150, 'x'))});
  const std::vector<std::string> parts = parts_of(digest, {3000, 9900});
  EXPECT_THAT(parts[0], Not(HasSubstr("yes")));
  EXPECT_THAT(parts[1], HasSubstr("Agent: Shall I drop the table?\n#2 Person: yes"));
}

TEST(Cap, ADigestThatIsCutOffDoesNotLoad) {
  Digest digest;
  open_turn(digest, {Act::Kind::person, "some_name"});
  const std::string bytes = digest.pack();
  for (size_t size = 0; size < bytes.size(); ++size) EXPECT_FALSE(Digest::unpack(bytes.substr(0, size)));
}

}  // namespace
}  // namespace bellek::conversations
