#include <algorithm>
#include <random>

#include "machine.hpp"
#include "util/text.hpp"

namespace bellek::clients {
namespace {

// Settings as people save them, in one of many layouts.
class RandomSettings {
 public:
  explicit RandomSettings(unsigned seed) : m_random(seed) {}

  std::string file() {
    const std::string text = pick({"", "", "", "\xEF\xBB\xBF"}) + pick({"", "", "// mine\n", "\n"}) +
                             (one_in(12) ? "" : settings()) + pick({"\n", "\n", "", "\n\n", " // end"});
    return one_in(4) ? util::replace_all(text, "\n", "\r\n") : text;
  }

 private:
  using Texts = std::vector<std::string>;

  bool one_in(unsigned count) { return m_random() % count == 0; }
  std::string pick(const Texts& choices) { return choices[m_random() % choices.size()]; }

  std::string gap(int depth, bool spread) {
    std::string text = one_in(6) ? pick({" /* a, ] // */", " // b \"}\n", " ", "\n", " /***/"}) : "";
    if (spread) text += "\n";
    for (int i = 0; spread && i < depth; ++i) text += m_indent;
    return text;
  }

  // Some of `items`, in any order.
  std::string container(std::string_view brackets, Texts items, int depth) {
    std::erase_if(items, [&](const std::string&) { return one_in(2); });
    std::ranges::shuffle(items, m_random);
    const bool spread = items.empty() ? one_in(4) : !one_in(4);
    std::string text(1, brackets[0]);
    for (const std::string& item : items) {
      text += gap(depth + 1, spread) + item;
      if (&item != &items.back() || one_in(5)) text += gap(0, false) + ",";
    }
    return text + gap(depth, spread) + brackets[1];
  }

  std::string member(const std::string& key, const std::string& value) {
    return '"' + key + '"' + gap(0, false) + ":" + pick({" ", " ", "", "\n"}) + value;
  }

  std::string event(const std::string& name) {
    const Texts groups{
        R"({"hooks": [{"type": "command", "command": "bellek hook --client claude | tee log"}]})",
        R"({"matcher": "Edit", "hooks": []})"};
    return member(name, container("[]", groups, 2));
  }

  std::string settings() {
    m_indent = pick({"  ", "    ", "\t", ""});
    const Texts events{event("SessionStart"), event("PostToolUse"), event("BeforeAgent"), event("Stop")};
    const Texts rules{"\"Bash(ls:*)\"", "\"Bash(bellek status:*)\"", "\"Skill(consult)\""};
    const Texts permissions{member("allow", container("[]", rules, 2)), member("deny", "[]")};
    return container(
        "{}",
        {member("hooks", container("{}", events, 1)), member("n", "1.0e2"),
         member("mcpServers", container("{}", {member("a", "{}")}, 1)),
         member("permissions", container("{}", permissions, 1)), member("ad", R"("\u011f ğ //")")},
        0);
  }

  std::mt19937 m_random;
  std::string m_indent;
};

using RoundTrip = Machine;

TEST_F(RoundTrip, RemovalRestoresEveryByte) {
  const fs::path moved = write_program("it's moved/bellek");
  const fs::path first = options.program;
  const std::vector<std::string> files{".claude/settings.json", ".codex/hooks.json", ".gemini/settings.json"};
  for (unsigned seed = 0; seed < 300 && !HasFailure(); ++seed) {
    const Client& client = *all_clients()[seed % 3];
    options.scope = seed % 5 == 0 ? Scope::project : Scope::user;
    const fs::path file = (options.scope == Scope::user ? "home/" : "project/") + files[seed % 3];
    write(file, RandomSettings(seed).file());
    write(options.scope == Scope::user ? "home/.claude.json" : "project/.mcp.json",
          RandomSettings(~seed).file());
    SCOPED_TRACE(fmt::format("seed {}:\n{}", seed, read(file)));
    const auto before = snapshot();

    options.program = first;
    EXPECT_FALSE(install(client).changes.empty());
    EXPECT_TRUE(install(client).changes.empty());
    if (seed % 4 == 0) {
      options.program = moved;
      install(client);
    }
    uninstall(client);
    EXPECT_EQ(snapshot(), before);
  }
}

TEST_F(RoundTrip, RemovalLeavesOnlyTheFoldersThatWereThere) {
  for (const char* folder : {"home", "home/.gemini", "home/.gemini/skills", "home/.gemini/policies"}) {
    fs::create_directories(root() / folder);
    const auto before = snapshot();
    for (const Client* client : all_clients()) install(*client);
    for (const Client* client : all_clients()) uninstall(*client);
    EXPECT_EQ(snapshot(), before) << folder;
  }
}

}  // namespace
}  // namespace bellek::clients
