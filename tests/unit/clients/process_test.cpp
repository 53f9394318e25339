#include "util/process.hpp"
#include "clients/event.hpp"
#include "clients/transcript.hpp"
#include "machine.hpp"
#include "util/text.hpp"

namespace bellek::clients {
namespace {

class Process : public Machine {
 protected:
  Process() {
    for (const char* name : {"CLAUDECODE", "CLAUDE_CODE_SESSION_ID", "CLAUDE_CODE_CHILD_SESSION",
                             "CLAUDE_CODE_SSE_PORT", "CODEX_SESSION_ID", "CODEX_THREAD_ID", "CODEX_CI",
                             "CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED", "GEMINI_CLI"}) {
      set_variable(name, "");
    }
  }

  // Runs the current test again as a hook: below a shell, below a process with this command line.
  // That process is xargs, which takes any name and further arguments.
  bool is_headless_under(const Client& client, const std::string& program,
                         const std::string& arguments) const {
    const fs::path hook =
        write_program("hook", fmt::format("{} --gtest_filter=Process.{}; true",
                                          util::shell_quote(util::own_program().string()),
                                          testing::UnitTest::GetInstance()->current_test_info()->name()));
    const std::string script =
        fmt::format("echo x | (HOOK_OF={} GEMINI_SESSION_ID=s exec -a {} /usr/bin/xargs {} {})",
                    client.name(), program, util::shell_quote(hook.string()), arguments);
    const std::string output = test::must(util::run({{"/bin/bash", "-c", script}})).output;
    EXPECT_THAT(output, testing::HasSubstr("headless="));
    return util::contains(output, "headless=true");
  }

  const Event event{.session = "s"};
};

TEST_F(Process, CodexAndGeminiAreHeadlessByTheirCommandLines) {
  if (const char* name = std::getenv("HOOK_OF")) {
    fmt::print("headless={}\n", is_headless(*find_client(name), event));
    return;
  }
  EXPECT_TRUE(is_headless_under(codex(), "/opt/codex", "-c a=b exec hello"));
  EXPECT_FALSE(is_headless_under(codex(), "/opt/codex", "app-server"));
  EXPECT_FALSE(is_headless_under(codex(), "/opt/tester", "exec"));
  EXPECT_TRUE(is_headless_under(gemini(), "/opt/gemini", "--prompt=hello"));
  EXPECT_FALSE(is_headless_under(gemini(), "/opt/gemini", "--acp"));
  EXPECT_FALSE(is_headless_under(gemini(), "/opt/tester", "-p x"));
}

TEST_F(Process, ClaudeIsHeadlessByThisConversationsVariables) {
  set_variable("CLAUDE_CODE_SESSION_ATTENDED", "0");
  set_variable("CLAUDE_CODE_SESSION_ID", "another");
  EXPECT_FALSE(is_headless(claude(), event));
  set_variable("CLAUDE_CODE_SESSION_ID", "s");
  EXPECT_TRUE(is_headless(claude(), event));
  EXPECT_TRUE(takes_briefing_at_start(claude(), event));
  set_variable("CLAUDE_CODE_SESSION_ATTENDED", "1");
  EXPECT_FALSE(is_headless(claude(), event));
}

TEST_F(Process, AnEditorsTerminalIsAPersons) {
  EXPECT_FALSE(inside_agent_shell());
  set_variable("CLAUDECODE", "1");
  EXPECT_TRUE(inside_agent_shell());
  set_variable("CLAUDE_CODE_SSE_PORT", "1234");
  EXPECT_FALSE(inside_agent_shell());
  set_variable("CLAUDE_CODE_SESSION_ID", "s");
  EXPECT_TRUE(inside_agent_shell());
}

TEST_F(Process, TheShellsSessionIsNeverGuessed) {
  EXPECT_EQ(session_of_shell(), std::nullopt);
  set_variable("CODEX_SESSION_ID", "s");
  EXPECT_EQ(session_of_shell(), "s");
  set_variable("GEMINI_CLI", "1");
  EXPECT_EQ(session_of_shell(), std::nullopt);
  set_variable("CODEX_SESSION_ID", "");
  EXPECT_EQ(session_of_shell(), std::nullopt);
  EXPECT_TRUE(inside_agent_shell());
}

}  // namespace
}  // namespace bellek::clients
