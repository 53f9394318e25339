#include "machine.hpp"
#include "util/text.hpp"

namespace bellek::clients {
namespace {

using State = Binding::State;
using testing::HasSubstr;

class Inspect : public Machine {
 protected:
  Binding binding(const Client& client) const { return inspect(client, options.project_root, operations()); }
  void edit(const fs::path& file, std::string_view from, std::string_view to) const {
    write(file, util::replace_all(read(file), from, to));
  }
};

TEST_F(Inspect, FollowsAnInstallationThroughItsFaults) {
  EXPECT_EQ(binding(claude()).state, State::unbound);
  EXPECT_EQ(binding(claude()).remedy, "bellek setup-hooks --client claude");
  install(claude());
  EXPECT_EQ(binding(claude()).state, State::bound);

  edit("home/.claude/settings.json", "UserPromptSubmit", "Stop");
  EXPECT_EQ(binding(claude()).state, State::partly);
  EXPECT_THAT(binding(claude()).detail, HasSubstr("UserPromptSubmit"));
  fs::remove(options.program);
  EXPECT_EQ(binding(claude()).state, State::program_missing);
  write("home/.claude/settings.json", "{\n,");
  EXPECT_EQ(binding(claude()).state, State::unreadable);
  EXPECT_THAT(binding(claude()).detail, HasSubstr("line 2"));
}

TEST_F(Inspect, EitherScopeWillDo) {
  options.scope = Scope::project;
  install(gemini());
  EXPECT_EQ(binding(gemini()).state, State::program_missing);
  write_program("bin/bellek");
  EXPECT_EQ(binding(gemini()).state, State::bound);
  EXPECT_EQ(binding(gemini()).file, root() / "project/.gemini/settings.json");
  EXPECT_EQ(inspect(gemini(), {}, operations()).state, State::unbound);
}

TEST_F(Inspect, KnowsWhichClientTakesComments) {
  write("home/.claude/settings.json", "{} // mine");
  write("home/.gemini/settings.json", "{} // mine");
  EXPECT_THAT(install(claude()).notes, testing::Contains(HasSubstr("comments")));
  EXPECT_THAT(install(gemini()).notes, testing::IsEmpty());
  EXPECT_EQ(binding(claude()).state, State::unreadable);
  EXPECT_EQ(binding(gemini()).state, State::bound);
}

TEST_F(Inspect, SeesHooksTurnedOff) {
  for (const Client* client : all_clients()) install(*client);
  write("project/.claude/settings.local.json", R"({"disableAllHooks": true})");
  write("home/.codex/config.toml", "[features]\nhooks = false\n");
  write("project/.gemini/settings.json", R"({"hooksConfig": {"enabled": false}})");
  for (const Client* client : all_clients()) EXPECT_EQ(binding(*client).state, State::disabled);
  write("project/.gemini/settings.json", R"({"hooksConfig": {"disabled": ["bellek"]}})");
  EXPECT_EQ(binding(gemini()).state, State::disabled);
}

// The test with the real clients shows that Codex's own hashes are accepted.
TEST_F(Inspect, CodexAwaitsAReviewOfTheEntriesAsTheyAreNow) {
  install(codex());
  EXPECT_EQ(binding(codex()).state, State::awaiting_review);
  std::string config;
  for (const char* event : {"session_start", "user_prompt_submit", "post_tool_use"}) {
    config += fmt::format("[hooks.state.\"{}:{}:0:0\"]\ntrusted_hash = \"sha256:old\"\n",
                          (root() / "home/.codex/hooks.json").string(), event);
  }
  write("home/.codex/config.toml", config);
  EXPECT_EQ(binding(codex()).state, State::awaiting_review);
  edit("home/.codex/config.toml", "trusted_hash", "enabled = false\ntrusted_hash");
  EXPECT_EQ(binding(codex()).state, State::disabled);
  write("home/.codex/config.toml", "[");
  EXPECT_EQ(binding(codex()).state, State::unreadable);
}

}  // namespace
}  // namespace bellek::clients
