#include "machine.hpp"

#include "clients/reply.hpp"

namespace bellek::clients {
namespace {

class TranscriptEnd : public Machine {
 protected:
  // A recorded transcript as it was before the line that holds the last copy of `text`.
  static std::string before(const Client& client, std::string_view name, std::string_view text) {
    const std::string whole = recording(client, name);
    const size_t at = whole.rfind(text);
    EXPECT_NE(at, std::string::npos) << text;
    return whole.substr(0, whole.rfind('\n', at) + 1);
  }

  Event with(std::string_view transcript) const { return {.transcript = write("chat", transcript)}; }

  bool interrupted_before(const Client& client, std::string_view text) const {
    const char* name = &client == &gemini() ? "interrupted.jsonl" : "steered.jsonl";
    return was_interrupted(client, with(before(client, name, text)));
  }
  bool own_goal_before(const Client& client, std::string_view text) const {
    return has_own_goal(client, with(before(client, "steered.jsonl", text)));
  }
};

TEST_F(TranscriptEnd, AnInterruptShowsUntilTheNextPrompt) {
  for (const Client* client : all_clients()) {
    SCOPED_TRACE(client->name());
    EXPECT_FALSE(interrupted_before(*client, "Typed while the tool runs"));
    EXPECT_FALSE(interrupted_before(*client, "Interrupted in a tool"));
    EXPECT_TRUE(interrupted_before(*client, "After tool interrupt"));
    EXPECT_FALSE(interrupted_before(*client, R"("A.")")) << "typed before the next answer";
    EXPECT_FALSE(interrupted_before(*client, "Interrupted while thinking"));
  }
  EXPECT_TRUE(interrupted_before(codex(), "After thinking interrupt"));
  EXPECT_TRUE(interrupted_before(gemini(), "After thinking interrupt"));
  EXPECT_TRUE(interrupted_before(claude(), "After the goal")) << "a local command came between";
}

TEST_F(TranscriptEnd, AClientsOwnGoalShowsWhileItIsOpen) {
  for (const Client* client : {&claude(), &codex()}) {
    SCOPED_TRACE(client->name());
    EXPECT_FALSE(own_goal_before(*client, R"("B.")"));
    EXPECT_TRUE(own_goal_before(*client, "Try one."));
    EXPECT_TRUE(own_goal_before(*client, "Try two."));
    EXPECT_FALSE(own_goal_before(*client, R"("C.")")) << "cleared";
  }
  EXPECT_FALSE(own_goal_before(claude(), R"("met":false,"sentinel":true)")) << "achieved";
  EXPECT_FALSE(own_goal_before(codex(), R"("D.")")) << "paused";
  EXPECT_FALSE(has_own_goal(gemini(), with(recording(gemini(), "interrupted.jsonl"))));
}

TEST_F(TranscriptEnd, CodexHaltsOnlyWhereNoPromptIsWaiting) {
  const auto halts_before = [&](std::string_view text) {
    Event event = with(before(codex(), "compacted-twice.jsonl", text));
    event.compacted = true;
    return can_halt(codex(), event);
  };
  EXPECT_FALSE(halts_before(R"("text":"two")"));
  EXPECT_TRUE(halts_before(R"("text":"b")"));
  EXPECT_FALSE(can_halt(codex(), with(recording(codex(), "compacted-twice.jsonl"))));
}

TEST_F(TranscriptEnd, GeminiHaltsInMidTurnAndClaudeNever) {
  EXPECT_TRUE(can_halt(gemini(), recorded(gemini(), "AfterTool-read_file")));
  EXPECT_TRUE(can_halt(gemini(), recorded(gemini(), "BeforeAgent-continuation")));
  EXPECT_FALSE(can_halt(gemini(), recorded(gemini(), "BeforeAgent")));
  EXPECT_FALSE(can_halt(claude(), recorded(claude(), "SessionStart-compact")));
}

TEST_F(TranscriptEnd, ReadsBackThroughLongAndBrokenLinesButNotForEver) {
  const std::string goal = R"({"attachment":{"type":"goal_status","met":false}})"
                           "\n";
  const auto filler = [](size_t size) { return R"({"a":")" + std::string(size, 'x') + "\"}\n"; };
  EXPECT_TRUE(has_own_goal(claude(), with(goal + "\n[1]\n{\"unfinished")));
  for (size_t size = 32'700; size < 32'780; ++size) {  // the first read starts inside the record
    EXPECT_TRUE(has_own_goal(claude(), with(filler(9) + goal + filler(size)))) << size;
  }
  EXPECT_TRUE(has_own_goal(claude(), with(goal + filler(size_t{3} << 20U))));
  EXPECT_FALSE(has_own_goal(claude(), with(goal + filler(size_t{9} << 20U))));
}

TEST_F(TranscriptEnd, WhatCannotBeReadTellsNothing) {
  for (const fs::path& path : {fs::path(), root(), root() / "none", write("empty", "")}) {
    EXPECT_FALSE(was_interrupted(claude(), {.transcript = path}));
    EXPECT_FALSE(has_own_goal(codex(), {.transcript = path}));
  }
}

}  // namespace
}  // namespace bellek::clients
