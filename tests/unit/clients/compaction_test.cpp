#include <nlohmann/json.hpp>

#include "clients/event.hpp"
#include "machine.hpp"

namespace bellek::clients {
namespace {

using nlohmann::json;

class Compaction : public Machine {
 protected:
  CompactionCheck check(std::string_view transcript, std::uint64_t offset) const {
    return check_compaction(gemini(), {.kind = EventKind::prompt, .transcript = write("chat", transcript)},
                            offset);
  }

  // Whether the hook that runs after `records` were added is told of a compaction.
  bool reports(const std::string& records) {
    m_transcript += records;
    const CompactionCheck result = check(m_transcript, m_offset);
    m_offset = result.offset;
    return result.compacted;
  }

  static std::string answer(int tokens) {
    return fmt::format(R"({{"type":"gemini","content":"","tokens":{{"input":{},"output":1}}}})"
                       "\n",
                       tokens);
  }
  static std::string compaction() {
    return R"({"type":"gemini","content":[{"text":"Got it. Thanks for the additional context!"}]})"
           "\n";
  }

 private:
  std::string m_transcript;
  std::uint64_t m_offset = 0;
};

TEST_F(Compaction, EachIsSeenOnceWhereverTheTranscriptIsCut) {
  const std::string transcript = recording(gemini(), "compressed-twice.jsonl");
  int seen = 0;
  std::uint64_t offset = 0;
  for (size_t size = 0; size <= transcript.size(); size += 23) {
    const CompactionCheck result = check(transcript.substr(0, size), offset);
    seen += result.compacted ? 1 : 0;
    offset = result.offset;
  }
  EXPECT_EQ(seen, 2);
}

TEST_F(Compaction, ResumingRewindingAndQuotingAreNone) {
  const json quote{{"type", "user"}, {"content", recording(gemini(), "compressed-twice.jsonl")}};
  const std::string transcript =
      recording(gemini(), "resumed.jsonl") + "{\"$rewindTo\":\"x\"}\n" + quote.dump() + "\n";
  const CompactionCheck result = check(transcript, 0);
  EXPECT_FALSE(result.compacted);
  EXPECT_EQ(result.offset, transcript.size());
}

TEST_F(Compaction, OnlyTheEndOfAHugeTranscriptIsRead) {
  const std::string compressed = recording(gemini(), "compressed-twice.jsonl");
  const std::string bulk(size_t{5} << 20U, '\n');
  EXPECT_TRUE(check(bulk + compressed, 0).compacted);
  EXPECT_FALSE(check(compressed + bulk, 0).compacted);
  EXPECT_TRUE(check(compressed, bulk.size()).compacted) << "a replaced transcript is read from its start";
}

TEST_F(Compaction, TheOffsetStaysWhenThereIsNothingToRead) {
  const fs::path file = write("chat", recording(gemini(), "compressed-twice.jsonl"));
  for (const CompactionCheck& result :
       {check_compaction(claude(), {.kind = EventKind::prompt, .transcript = file}, 7),
        check_compaction(gemini(), {.kind = EventKind::stop, .transcript = file}, 7),
        check_compaction(gemini(), {.kind = EventKind::session_start, .transcript = file}, 7),
        check_compaction(gemini(), {.kind = EventKind::prompt, .transcript = root() / "none"}, 7)}) {
    EXPECT_FALSE(result.compacted);
    EXPECT_EQ(result.offset, 7);
  }
}

TEST_F(Compaction, AFullContextIsReportedAheadAndNotAgain) {
  EXPECT_FALSE(reports(answer(524'287)));
  for (int round = 0; round < 2; ++round) {
    EXPECT_TRUE(reports(answer(524'288)));
    EXPECT_FALSE(reports(answer(524'288))) << "the same answer, with its tool's result";
    EXPECT_FALSE(reports(answer(524'288) + compaction() + answer(100)));
  }
}

TEST_F(Compaction, OneThatComesLateIsReportedAgain) {
  EXPECT_TRUE(reports(answer(600'000)));
  EXPECT_FALSE(reports(answer(650'000)));
  EXPECT_FALSE(reports(answer(700'000)));
  EXPECT_TRUE(reports(compaction() + answer(100)));
}

TEST_F(Compaction, TheUsersThresholdCounts) {
  write("home/.gemini/settings.json", R"({"model": {"compressionThreshold": 0.25}})");
  EXPECT_FALSE(reports(answer(200'000)));
  EXPECT_TRUE(reports(answer(300'000)));
}

}  // namespace
}  // namespace bellek::clients
