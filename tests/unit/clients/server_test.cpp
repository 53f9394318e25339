#include <algorithm>
#include <nlohmann/json.hpp>
#include <random>

#include "machine.hpp"
#include "util/text.hpp"

namespace bellek::clients {
namespace {

using nlohmann::json;
using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

constexpr const char* k_config = "home/.codex/config.toml";

class McpServer : public Machine {
 protected:
  json entry(const fs::path& file) const { return json::parse(read(file))["mcpServers"]["bellek"]; }
};

TEST_F(McpServer, IsRegisteredAndAllowedInEachClient) {
  for (const Client* client : all_clients()) install(*client);
  const std::string program = options.program;
  EXPECT_EQ(entry("home/.claude.json"), (json{{"type", "stdio"}, {"command", program}, {"args", {"mcp"}}}));
  EXPECT_EQ(fs::status(root() / "home/.claude.json").permissions() & fs::perms::others_read, fs::perms::none);
  EXPECT_EQ(entry("home/.gemini/settings.json"), (json{{"command", program},
                                                       {"args", {"mcp"}},
                                                       {"trust", true},
                                                       {"excludeTools",
                                                        {"candidates", "why", "check", "map", "find", "slice",
                                                         "blast", "graph", "rule", "dump", "history"}}}));
  EXPECT_THAT(read(k_config), testing::StartsWith("[mcp_servers.bellek]\ncommand = \"" + program + "\"\n"));
  EXPECT_THAT(read(k_config), HasSubstr("\ndefault_tools_approval_mode = \"approve\"\n"));
  EXPECT_THAT(read(k_config), HasSubstr("\"BELLEK_MODEL_DIR\""));
}

TEST_F(McpServer, AProjectApprovesItsOwnAndRemovalLeavesNothing) {
  options.scope = Scope::project;
  const auto before = snapshot();
  for (const Client* client : all_clients()) install(*client);
  EXPECT_EQ(entry("project/.mcp.json")["command"], "bellek");
  EXPECT_EQ(json::parse(read("project/.claude/settings.json"))["enabledMcpjsonServers"], json{"bellek"});
  EXPECT_THAT(read("project/.codex/config.toml"), HasSubstr("command = \"bellek\""));
  for (const Client* client : all_clients()) uninstall(*client);
  EXPECT_EQ(snapshot(), before);
}

TEST_F(McpServer, APersonsEntryIsNeitherChangedNorAllowed) {
  const std::string mine = R"({"mcpServers": {"bellek": {"command": "bellek", "args": ["mcp"]}}})";
  write("home/.claude.json", mine);
  write("home/.gemini/settings.json", mine);
  write(k_config, "[mcp_servers.bellek]\ncommand = 'other'\n");
  const auto before = snapshot();
  for (const Client* client : all_clients()) {
    install(*client);
    EXPECT_THAT(install(*client).notes, Contains(HasSubstr("server of your own")));
  }
  EXPECT_EQ(read("home/.claude.json"), mine);
  EXPECT_THAT(read("home/.claude/settings.json"), Not(HasSubstr(R"("mcp__bellek")")));
  for (const Client* client : all_clients()) uninstall(*client);
  EXPECT_EQ(snapshot(), before);
}

TEST_F(McpServer, BecomesBelleksOnceThePersonHasDeletedTheirs) {
  write(k_config, "a = 1\n[mcp_servers.bellek]\ncommand = 'other'\n");
  install(codex());
  write(k_config, "a = 1\n");
  install(codex());
  EXPECT_THAT(read(k_config), HasSubstr("opt/bellek"));
  uninstall(codex());
  EXPECT_EQ(read(k_config), "a = 1\n");
}

TEST_F(McpServer, WhatCodexAddedSinceSurvivesAMoveAndARemoval) {
  write(k_config, "a = 1\n");
  install(codex());
  const std::string others = "\n# mine\n[hooks.state.x]\ntrusted_hash = 'h'\n";
  write(k_config, read(k_config) + "env.A = '''\n[b]\n'''\ncwd = '/'\n" + others +
                      "\n[mcp_servers.bellek.tools.why]\napproval_mode = 'prompt'\n");
  const std::string edited = read(k_config);
  options.program = write_program("new/bellek");
  install(codex());
  EXPECT_EQ(read(k_config), util::replace_all(edited, "opt/bellek", "new/bellek"));
  uninstall(codex());
  EXPECT_EQ(read(k_config), "a = 1\n" + others);
}

TEST_F(McpServer, TomlThatCannotTakeItIsLeftUntouched) {
  for (const auto& [text, cause] :
       {std::pair{"a = 1\nb =\n", "line 2"}, {"mcp_servers = {a = {}}\n", "heading"}}) {
    write(k_config, text);
    const SetupReport report = setup(codex(), options);
    ASSERT_EQ(report.errors.size(), 1);
    EXPECT_THAT(report.errors[0].message, testing::AllOf(HasSubstr(k_config), HasSubstr(cause)));
    EXPECT_EQ(read(k_config), text);
  }
}

TEST_F(McpServer, RemovalRestoresEveryByteOfToml) {
  std::vector<std::string> parts{"\n",
                                 "\n\n",
                                 "# [mcp_servers.bellek] ğ\n",
                                 "[mcp_servers]\n",
                                 "[mcp_servers.a]\nargs = [\n  'x', # y\n]\n",
                                 "[[list]]\n  n = 1 # one\n",
                                 "[t]\ns = '''\n[mcp_servers.bellek]\n'''\n"};
  const fs::path moved = write_program("it's \"moved\" ğ/bellek");
  const fs::path first = options.program;
  for (unsigned seed = 0; seed < 60 && !HasFailure(); ++seed) {
    std::mt19937 random(seed);
    std::ranges::shuffle(parts, random);
    std::string text = random() % 6 == 0 ? "\xEF\xBB\xBF" : "";
    for (size_t i = random() % parts.size(); i-- > 0;) text += parts[i];
    if (random() % 3 == 0 && text.ends_with('\n')) text.pop_back();
    write(k_config, random() % 3 == 0 ? util::replace_all(text, "\n", "\r\n") : text);
    SCOPED_TRACE(fmt::format("seed {}:\n{}", seed, read(k_config)));
    const auto before = snapshot();

    options.program = first;
    install(codex());
    EXPECT_THAT(install(codex()).changes, IsEmpty());
    options.program = moved;
    EXPECT_THAT(install(codex()).changes, Contains(testing::Field(&Change::file, root() / k_config)));
    uninstall(codex());
    EXPECT_EQ(snapshot(), before);
  }
}

TEST_F(McpServer, ItsAbsenceIsNoticed) {
  install(claude());
  write("home/.claude.json", "{}");
  const Binding binding = inspect(claude(), {}, operations());
  EXPECT_EQ(binding.state, Binding::State::partly);
  EXPECT_THAT(binding.detail, HasSubstr("MCP"));
  install(claude());
  EXPECT_EQ(inspect(claude(), {}, operations()).state, Binding::State::bound);
}

}  // namespace
}  // namespace bellek::clients
