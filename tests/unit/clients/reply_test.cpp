#include <nlohmann/json.hpp>

#include "clients/reply.hpp"
#include "machine.hpp"

namespace bellek::clients {
namespace {

using nlohmann::json;
using testing::HasSubstr;

TEST(Reply, HasOnlyTheKeysThatEveryClientKnows) {
  const Event event = recorded(gemini(), "BeforeAgent");
  EXPECT_EQ(format_reply(gemini(), event, {}), "");
  EXPECT_EQ(format_reply(gemini(), event, {.notice = "hi"}), "{\"systemMessage\":\"hi\"}\n");
  EXPECT_EQ(format_reply(gemini(), event, {.context = "a\n\"ğ\""}),
            R"({"hookSpecificOutput":{"hookEventName":"BeforeAgent","additionalContext":"a\n\"ğ\""}})"
            "\n");
}

TEST(Reply, DeniesInEachClientsForm) {
  const std::string specific = R"({"hookSpecificOutput":{"hookEventName":"PreToolUse",)"
                               R"("permissionDecision":"deny","permissionDecisionReason":"no"}})"
                               "\n";
  EXPECT_EQ(format_reply(claude(), recorded(claude(), "PreToolUse-Edit"), {.deny = "no"}), specific);
  EXPECT_EQ(format_reply(codex(), recorded(codex(), "PreToolUse-apply_patch"), {.deny = "no"}), specific);
  EXPECT_EQ(
      format_reply(gemini(), recorded(gemini(), "BeforeTool-replace"), {.context = "lost", .deny = "no"}),
      "{\"decision\":\"deny\",\"reason\":\"no\"}\n");
}

TEST(Reply, SaysNothingThatWouldBeDroppedOrSendTheAgentOn) {
  const Reply reply{.context = "a", .deny = "b"};
  EXPECT_EQ(format_reply(claude(), recorded(claude(), "Stop"), reply), "");
  EXPECT_EQ(format_reply(codex(), recorded(codex(), "SubagentStop"), reply), "");
  EXPECT_EQ(format_reply(gemini(), recorded(gemini(), "AfterAgent"), reply), "");
  EXPECT_EQ(format_reply(gemini(), recorded(gemini(), "PreCompress-auto"), reply), "");
  EXPECT_THAT(format_reply(codex(), recorded(codex(), "SubagentStart"), reply),
              HasSubstr("additionalContext"));
}

TEST(Reply, StaysValidAndWithinTheLimit) {
  for (size_t padding = 0; padding < 4; ++padding) {
    std::string context = std::string(padding, 'x') + "\xFF";
    for (int i = 0; i < 3000; ++i) context += "🐘";
    const json reply =
        json::parse(format_reply(codex(), recorded(codex(), "UserPromptSubmit"), {.context = context}));
    const std::string sent = reply["hookSpecificOutput"]["additionalContext"];
    EXPECT_LE(sent.size(), k_context_limit);
    EXPECT_GT(sent.size(), k_context_limit - 8);
  }
}

TEST(Reply, HoldsAllPartsWhereTheHookRunsOnce) {
  const Reply reply{.context = std::string(4 * k_context_limit, 'x')};
  for (const Client* client : all_clients()) {
    EXPECT_EQ(takes_parts_at_once(*client), client == &gemini());
    const json output = json::parse(format_reply(*client, {.kind = EventKind::prompt}, reply));
    EXPECT_EQ(output["hookSpecificOutput"]["additionalContext"].get<std::string>().size(),
              (client == &gemini() ? k_reply_parts : 1) * k_context_limit);
  }
}

TEST(Reply, SendsTheAgentOnOnlyAtAStop) {
  const Reply reply{.context = "lost", .go_on = "on"};
  const std::string block = "{\"decision\":\"block\",\"reason\":\"on\"}\n";
  EXPECT_EQ(format_reply(codex(), recorded(codex(), "Stop"), reply), block);
  EXPECT_EQ(format_reply(gemini(), recorded(gemini(), "AfterAgent"), reply), block);
  EXPECT_EQ(format_reply(claude(), recorded(claude(), "Stop"), reply),
            R"({"hookSpecificOutput":{"hookEventName":"Stop","additionalContext":"on"}})"
            "\n");
  EXPECT_EQ(format_reply(claude(), recorded(claude(), "SubagentStop"), reply), "");
  EXPECT_EQ(format_reply(codex(), recorded(codex(), "UserPromptSubmit"), {.go_on = "on"}), "");
}

TEST(Reply, HaltsAndKeepsItsContext) {
  const Event event = recorded(codex(), "SessionStart-compact");
  EXPECT_EQ(json::parse(format_reply(codex(), event, {.context = "a", .halt = "why"})),
            json::parse(R"({"continue": false, "stopReason": "why",
              "hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": "a"}})"));
}

}  // namespace
}  // namespace bellek::clients
