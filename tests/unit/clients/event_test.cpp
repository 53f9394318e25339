#include "clients/event.hpp"

#include <nlohmann/json.hpp>

#include "machine.hpp"

namespace bellek::clients {
namespace {

using nlohmann::json;
using test::must;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

// `escaped` goes between the quotes as it is.
Event raw_prompt(const std::string& escaped) {
  return must(parse_event(claude(), R"({"hook_event_name":"UserPromptSubmit","prompt":")" + escaped + "\"}"));
}

Event prompt(const std::string& text) {
  return must(parse_event(claude(), json{{"hook_event_name", "UserPromptSubmit"}, {"prompt", text}}.dump()));
}

TEST(Event, ReadsEachClientsPrompt) {
  for (const Event& event : {recorded(claude(), "UserPromptSubmit"), recorded(codex(), "UserPromptSubmit"),
                             recorded(gemini(), "BeforeAgent")}) {
    EXPECT_EQ(event.kind, EventKind::prompt);
    EXPECT_THAT(event.prompt, testing::AnyOf("Change hello to goodbye in a.txt", "MK_prompt0"));
    EXPECT_FALSE(event.from_machine);
    EXPECT_EQ(event.session.size(), 36);
    EXPECT_EQ(event.cwd, "/scratch/project");
    EXPECT_EQ(event.transcript.extension(), ".jsonl");
  }
}

TEST(Event, OnlyCompactionAndClearResetTheContext) {
  EXPECT_TRUE(recorded(claude(), "SessionStart-compact").context_reset);
  EXPECT_TRUE(recorded(claude(), "SessionStart-clear").context_reset);
  EXPECT_TRUE(recorded(codex(), "SessionStart-compact").context_reset);
  for (const Event& event :
       {recorded(claude(), "SessionStart-startup"), recorded(claude(), "SessionStart-resume"),
        recorded(codex(), "SessionStart-startup"), recorded(gemini(), "SessionStart-resume")}) {
    EXPECT_EQ(event.kind, EventKind::session_start);
    EXPECT_FALSE(event.context_reset);
  }
}

TEST(Event, AClearIsNoCompaction) {
  EXPECT_TRUE(recorded(claude(), "SessionStart-compact").compacted);
  EXPECT_TRUE(recorded(codex(), "SessionStart-compact").compacted);
  EXPECT_FALSE(recorded(claude(), "SessionStart-clear").compacted);
}

TEST(Event, AStopTellsOfBackgroundTasks) {
  EXPECT_TRUE(recorded(claude(), "Stop-background").has_background_tasks);
  EXPECT_FALSE(recorded(claude(), "Stop").has_background_tasks);
  EXPECT_FALSE(recorded(codex(), "Stop").has_background_tasks);
}

TEST(Event, UnknownEventsAreNoError) {
  EXPECT_EQ(recorded(gemini(), "PreCompress-auto").kind, EventKind::other);
  EXPECT_EQ(recorded(gemini(), "PreCompress-auto").name, "PreCompress");
}

TEST(Event, NamesTheFilesThatToolsRead) {
  EXPECT_THAT(recorded(claude(), "PostToolUse-Read").files_read, ElementsAre("/scratch/project/a.txt"));
  EXPECT_THAT(recorded(gemini(), "AfterTool-read_file").files_read, ElementsAre("/scratch/project/a.txt"));
  EXPECT_THAT(recorded(claude(), "PostToolUse-Edit").files_read, IsEmpty());
  EXPECT_THAT(recorded(codex(), "PostToolUse-apply_patch").files_read, IsEmpty());

  const auto shell = parse_event(gemini(), R"({"list": [{"cwd": "/no"}], "more": {"cwd": "/no"}, "cwd": "/p",
    "hook_event_name": "AfterTool", "tool_name": "run_shell_command", "transcript_path": null,
    "tool_input": {"command": "cat a.md", "dir_path": "sub"}})");
  EXPECT_THAT(must(shell).files_read, ElementsAre("/p/sub/a.md"));
}

TEST(Event, OnlyAResumeIsResumed) {
  EXPECT_TRUE(recorded(claude(), "SessionStart-resume").resumed);
  EXPECT_TRUE(recorded(gemini(), "SessionStart-resume").resumed);
  EXPECT_FALSE(recorded(codex(), "SessionStart-compact").resumed);
}

TEST(Event, AStopHoldsTheAnswer) {
  for (const Event& event :
       {recorded(claude(), "Stop"), recorded(codex(), "Stop"), recorded(gemini(), "AfterAgent")}) {
    EXPECT_EQ(event.kind, EventKind::stop);
    EXPECT_THAT(event.answer, testing::EndsWith("Done. <!-- learning: a.txt is the greeting file -->"));
  }
  const json escaped{{"hook_event_name", "AfterAgent"}, {"prompt_response", "&lt;!-- a &lt; b --&gt;"}};
  EXPECT_EQ(must(parse_event(gemini(), escaped.dump())).answer, "<!-- a &lt; b -->");
}

TEST(Event, ASubagentIsNamedAndACompactionIsNone) {
  for (const Client* client : {&claude(), &codex()}) {
    const Event start = recorded(*client, "SubagentStart");
    const Event stop = recorded(*client, "SubagentStop");
    EXPECT_EQ(start.kind, EventKind::subagent_start);
    EXPECT_THAT(start.agent_type, testing::AnyOf("general-purpose", "default"));
    EXPECT_EQ(stop.kind, EventKind::subagent_stop);
    EXPECT_EQ(stop.answer, "Checked. <!-- learning: from a subagent -->");
    EXPECT_THAT(stop.agent_transcript.string(), testing::EndsWith(start.agent + ".jsonl"));
  }
  EXPECT_EQ(recorded(claude(), "SubagentStop-compaction").kind, EventKind::other);
  EXPECT_EQ(recorded(claude(), "SubagentStop-compaction").answer, "");
}

TEST(Event, NamesTheFilesThatToolsWillEdit) {
  EXPECT_THAT(recorded(claude(), "PreToolUse-Edit").files_to_edit, ElementsAre("/scratch/project/a.txt"));
  EXPECT_THAT(recorded(claude(), "PreToolUse-Write").files_to_edit, ElementsAre("/scratch/project/b.txt"));
  EXPECT_THAT(recorded(gemini(), "BeforeTool-replace").files_to_edit, ElementsAre("/scratch/project/a.txt"));
  EXPECT_THAT(recorded(codex(), "PreToolUse-apply_patch").files_to_edit,
              ElementsAre("/scratch/project/a.txt", "/scratch/project/sub/b.txt"));
  EXPECT_THAT(recorded(codex(), "PreToolUse-apply_patch-via-shell").files_to_edit,
              ElementsAre("/scratch/project/c.txt"));
  EXPECT_THAT(recorded(claude(), "PreToolUse-Read").files_to_edit, IsEmpty());
  EXPECT_THAT(recorded(gemini(), "BeforeTool-read_file").files_to_edit, IsEmpty());
}

TEST(Event, NamesTheFilesOfEditsThatSucceeded) {
  EXPECT_THAT(recorded(claude(), "PostToolUse-Edit").files_edited, ElementsAre("/scratch/project/a.txt"));
  EXPECT_THAT(recorded(gemini(), "AfterTool-replace").files_edited, ElementsAre("/scratch/project/a.txt"));
  EXPECT_THAT(recorded(codex(), "PostToolUse-apply_patch").files_edited,
              ElementsAre("/scratch/project/a.txt", "/scratch/project/sub/b.txt"));
  EXPECT_THAT(recorded(codex(), "PostToolUse-apply_patch-via-shell").files_edited,
              ElementsAre("/scratch/project/sub/d.txt"));
  EXPECT_THAT(recorded(claude(), "PostToolUse-Read").files_edited, IsEmpty());
  EXPECT_THAT(recorded(gemini(), "AfterTool-replace-failed").files_edited, IsEmpty());

  json failed = json::parse(recording(codex(), "PreToolUse-apply_patch-via-shell.json"));
  failed.update({{"hook_event_name", "PostToolUse"}, {"tool_response", "Failed to find expected lines"}});
  EXPECT_THAT(must(parse_event(codex(), failed.dump())).files_edited, IsEmpty());
}

TEST(Event, GivesTheOutputOfACommandWhereverTheClientPutsIt) {
  const auto run = [](const Client& client, json call) {
    call.update({{"cwd", "/scratch/project"}, {"tool_input", {{"command", "make lint | tail"}}}});
    return must(parse_event(client, call.dump())).shell.value();
  };
  const ShellRun failed =
      run(claude(), {{"hook_event_name", "PostToolUseFailure"}, {"tool_name", "Bash"}, {"error", "boom"}});
  EXPECT_TRUE(failed.has_failed);
  EXPECT_THAT(failed.output, HasSubstr("boom"));
  EXPECT_THAT(failed.commands, ElementsAre(ElementsAre("make", "lint"), ElementsAre("tail")));

  const ShellRun plain =
      run(codex(), {{"hook_event_name", "PostToolUse"}, {"tool_name", "Bash"}, {"tool_response", "boom"}});
  EXPECT_FALSE(plain.has_failed);
  EXPECT_THAT(plain.output, HasSubstr("boom"));

  const ShellRun labelled =
      run(gemini(), {{"hook_event_name", "AfterTool"},
                     {"tool_name", "run_shell_command"},
                     {"tool_response", {{"llmContent", "Output: boom\nExit Code: 2"}}}});
  EXPECT_TRUE(labelled.has_failed);
  EXPECT_THAT(labelled.output, HasSubstr("\nboom\n"));
}

TEST(Event, ReadsEveryKindOfPatchAndNotebooks) {
  const auto edits = [](const Client& client, const char* tool, const json& input) {
    const json call{
        {"hook_event_name", "PreToolUse"}, {"cwd", "/p"}, {"tool_name", tool}, {"tool_input", input}};
    return must(parse_event(client, call.dump())).files_to_edit;
  };
  const std::string patch =
      "*** Begin Patch\n*** Delete File: /a b\r\n*** Update File: c\n*** Move to: ../d\n"
      "+*** Add File: no\n *** Add File: no\n*** Add File: ./c\n*** End Patch\n";
  EXPECT_THAT(edits(codex(), "apply_patch", {{"command", patch}}), ElementsAre("/a b", "/p/c", "/d"));
  EXPECT_THAT(edits(codex(), "Bash", {{"command", "cd s && apply_patch <<'E'\n" + patch + "E"}}),
              ElementsAre("/a b", "/p/s/c", "/p/d"));
  EXPECT_THAT(edits(codex(), "Bash", {{"command", "cat <<'E'\n" + patch + "E"}}), IsEmpty());
  EXPECT_THAT(edits(claude(), "NotebookEdit", {{"notebook_path", "/n.ipynb"}}), ElementsAre("/n.ipynb"));
}

TEST(Event, KeepsOnlyThePersonsWords) {
  const std::map<std::string, std::string> cases{
      {"<hook_context>a &lt;b&gt;</hook_context>\n\nWhat next?", "What next?"},
      {"<ide_opened_file>a.py</ide_opened_file> why? <system-reminder>x</system-reminder>", "why?"},
      {"/plan-next step two", "/plan-next step two"},
      {"<command-message>go</command-message><command-name>/go</command-name><command-args>on</command-args>",
       "/go on"},
      {"see @a.md\n--- Content from referenced files ---\nlong", "see @a.md"},
      {"what is <task-notification> or pasted_content id= for?",
       "what is <task-notification> or pasted_content id= for?"},
      {"<div> is not centred", "<div> is not centred"},
      {"", ""},
  };
  for (const auto& [sent, words] : cases) {
    EXPECT_EQ(prompt(sent).prompt, words);
    EXPECT_FALSE(prompt(sent).from_machine) << sent;
  }
  const std::string pasted = recorded(claude(), "UserPromptSubmit-paste").prompt;
  EXPECT_THAT(pasted, testing::StartsWith("pasted line 0\n"));
  EXPECT_THAT(pasted, testing::EndsWith("pasted line 14\n\n\n explain"));
}

TEST(Event, KnowsWhatAMachineWrote) {
  EXPECT_TRUE(recorded(claude(), "UserPromptSubmit-task-notification").from_machine);
  EXPECT_TRUE(recorded(gemini(), "BeforeAgent-continuation").from_machine);
  for (const char* text : {"<system-reminder>x</system-reminder>", "\n<bash-input>ls</bash-input>",
                           "<teammate-message teammate_id=\"a\">hi</teammate-message>",
                           "Stop hook feedback:\ngo on", "<hook_context>x</hook_context>[bellek goal] Go on.",
                           "<hook_context>x</hook_context><hook_prompt id=\"1\">go on</hook_prompt>"}) {
    EXPECT_TRUE(prompt(text).from_machine) << text;
  }
  const auto to_subagent = parse_event(codex(), R"({"hook_event_name":"UserPromptSubmit","agent_id":"a1"})");
  EXPECT_TRUE(must(to_subagent).from_machine);
  EXPECT_EQ(to_subagent->agent, "a1");
}

TEST(Event, ReadsBrokenCharactersAsReplacements) {
  EXPECT_EQ(raw_prompt(R"(a\ud83d)").prompt, "a\uFFFD");
  EXPECT_EQ(raw_prompt(R"(\udc18\uD83D\ud83d\udc18)").prompt, "\uFFFD\uFFFD🐘");
  EXPECT_EQ(raw_prompt(R"(\\ud83d)").prompt, R"(\ud83d)");
  EXPECT_EQ(raw_prompt("ğ\xFF\xC4 ş").prompt, "ğ\uFFFD\uFFFD ş");
}

TEST(Event, RefusesBadPayloadsWithoutQuotingThem) {
  std::vector<std::string> payloads{
      "",
      "secret",
      R"(["secret"])",
      R"({"prompt":"secret"})",
      R"({"hook_event_name":"UserPromptSubmit","prompt":["secret"]})",
      R"({"hook_event_name":"PostToolUse","tool_name":"Read","tool_input":"secret"})",
      std::string(1'000'000, '[')};
  const std::string whole = R"({"hook_event_name":"UserPromptSubmit","prompt":"secret \ud83d\udc18"})";
  for (size_t size = 1; size < whole.size(); ++size) payloads.push_back(whole.substr(0, size));
  for (const std::string& payload : payloads) {
    const auto event = parse_event(claude(), payload);
    ASSERT_FALSE(event) << payload;
    EXPECT_EQ(event.error().fault, Fault::invalid);
    EXPECT_THAT(event.error().message, Not(HasSubstr("secret")));
  }
}

}  // namespace
}  // namespace bellek::clients
