#include <nlohmann/json.hpp>

#include "clients/shared/act_sink.hpp"
#include "machine.hpp"

namespace bellek::clients {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::IsEmpty;

// Each item as its id, a mark for its status, and its text.
std::vector<std::string> items_of(const std::optional<TodoUpdate>& update) {
  constexpr std::string_view marks = "?o>x-";
  std::vector<std::string> items;
  for (const auto& [id, text, status] : update.value_or(TodoUpdate()).items) {
    items.push_back(fmt::format("{}{}{}", id, marks[static_cast<size_t>(status)], text));
  }
  return items;
}

std::vector<std::string> recorded_items(const Client& client, const std::string& name, bool is_whole_list) {
  const auto update = recorded(client, name).todos;
  EXPECT_TRUE(update && update->is_whole_list == is_whole_list) << name;
  return items_of(update);
}

TEST(Todos, WholeListsReadAlike) {
  const auto three = ElementsAre("xmap callers", ">add the new API", "omigrate callers");
  EXPECT_THAT(recorded_items(claude(), "PostToolUse-TodoWrite", true), three);
  EXPECT_THAT(recorded_items(codex(), "PostToolUse-update_plan", true), three);
  EXPECT_THAT(recorded_items(gemini(), "AfterTool-write_todos", true),
              ElementsAre("xmap callers", ">add the new API", "omigrate callers", "-drop me"));
}

TEST(Todos, TasksChangeOneAtATime) {
  EXPECT_THAT(recorded_items(claude(), "PostToolUse-TaskCreate", false), ElementsAre("1omap callers"));
  EXPECT_THAT(recorded_items(claude(), "PostToolUse-TaskUpdate", false), ElementsAre("1x"));
  EXPECT_THAT(recorded_items(claude(), "PostToolUse-TaskUpdate-subject", false),
              ElementsAre("2?add the API"));
  EXPECT_THAT(recorded_items(claude(), "PostToolUse-TaskUpdate-deleted", false), ElementsAre("3-"));
}

TEST(Todos, OtherToolsAndFailuresChangeNothing) {
  EXPECT_FALSE(recorded(claude(), "PostToolUse-TaskUpdate-unknown").todos);
  EXPECT_FALSE(recorded(claude(), "PostToolUse-Read").todos);
  EXPECT_FALSE(recorded(codex(), "PostToolUse-apply_patch").todos);
  json failed = json::parse(recording(gemini(), "AfterTool-write_todos.json"));
  failed["tool_response"]["error"]["message"] = "Only one task can be in progress";
  EXPECT_FALSE(test::must(parse_event(gemini(), failed.dump())).todos);
}

TEST(Todos, AnOddItemIsSkippedAndAnOddStatusIsPending) {
  json call = json::parse(recording(codex(), "PostToolUse-update_plan.json"));
  call["tool_input"]["plan"] = json::parse(R"([7, {"step": 7}, {"step": "a", "status": "soon"}])");
  EXPECT_THAT(items_of(test::must(parse_event(codex(), call.dump())).todos), ElementsAre("oa"));
}

TEST(Todos, AnApprovedPlanGivesItsSteps) {
  EXPECT_THAT(recorded_items(claude(), "PostToolUse-ExitPlanMode", true),
              ElementsAre("omap callers", "oadd the new API"));

  const test::Scratch scratch;
  const std::string file = scratch.write("plan.md", "1. a\n2. b\n");
  const auto steps_after = [](const std::string& outcome) {
    json call = json::parse(recording(gemini(), "AfterTool-exit_plan_mode.json"));
    call["tool_response"]["returnDisplay"] = outcome;
    return items_of(test::must(parse_event(gemini(), call.dump())).todos);
  };
  EXPECT_THAT(steps_after("Plan approved: " + file), ElementsAre("oa", "ob"));
  EXPECT_THAT(steps_after("Plan approved: " + file + ".gone"), IsEmpty());
  EXPECT_THAT(steps_after("Feedback: " + file), IsEmpty());
}

TEST(Todos, OnlyWhatIsClearlyAPlansStepsCounts) {
  for (const char* plan : {"# Plan\n1. **a**\n   1. detail\n\n2) b\r\n```\n3. code\n```\n2024 was a year\n",
                           "## Why\n1. x\n2. y\n## Implementation\n1. a\n2. b\n## Checks\n1. x\n2. y",
                           "## Step 1: a\n1. x\n2. y\n### Adım 2 — b\n#\n"}) {
    EXPECT_THAT(items_of(steps_of_plan(plan)), ElementsAre("oa", "ob")) << plan;
  }
  for (const char* plan : {"", "1. alone", "- a\n- b", "# Why\n1. a\n2. b\n# Checks\n1. c\n2. d"}) {
    EXPECT_FALSE(steps_of_plan(plan)) << plan;
  }
}

}  // namespace
}  // namespace bellek::clients
