#pragma once

#include <gmock/gmock.h>

#include <map>

#include "clients/event.hpp"
#include "clients/setup.hpp"
#include "support/scratch.hpp"

namespace bellek::clients {

// The clients' own namespaces have these three names too.
inline namespace shorthand {
inline const Client& claude() {
  return *find_client("claude");
}
inline const Client& codex() {
  return *find_client("codex");
}
inline const Client& gemini() {
  return *find_client("gemini");
}
}  // namespace shorthand

inline std::string recording(const Client& client, std::string_view name) {
  return test::must(util::read_file(fs::path(TEST_DATA) / "clients" / client.name() / name));
}

inline Event recorded(const Client& client, const std::string& name) {
  return test::must(parse_event(client, recording(client, name + ".json")));
}

// What the layers above tell an installation of bellek's commands and tools.
inline OwnOperations operations() {
  OwnOperations own{.formerly_asked_commands = {{"history forget"}},
                    .optional_tools = {"candidates", "why", "check", "map", "find", "slice", "blast", "graph",
                                       "rule", "dump", "history"},
                    .tools_hooked_before = {"plan", "goal"},
                    .tools_hooked_after = {"plan"}};
  for (const std::string words : {"retrieve",
                                  "map",
                                  "find",
                                  "slice",
                                  "blast",
                                  "graph",
                                  "status",
                                  "last",
                                  "doctor",
                                  "candidates",
                                  "audit",
                                  "why",
                                  "check",
                                  "agents",
                                  "learnings status",
                                  "learnings peek",
                                  "session-start",
                                  "dump",
                                  "rule",
                                  "plan",
                                  "goal done",
                                  "goal pause",
                                  "goal resume",
                                  "goal show",
                                  "cap",
                                  "history",
                                  "log"}) {
    own.allowed_commands.push_back({words, words != "doctor"});
  }
  return own;
}

// A machine in a scratch folder: home/, project/, bin/ as all of PATH, and the binary in opt/.
class Machine : public testing::Test, protected test::Scratch {  // NOLINT(misc-multiple-inheritance)
 protected:
  Machine() {
    for (const char* folder : {"home", "project", "bin"}) fs::create_directory(root() / folder);
    set_variable("HOME", root() / "home");
    set_variable("PATH", root() / "bin");
    for (const char* name : {"CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME"}) set_variable(name, "");
    options = {.project_root = root() / "project",
               .program = write_program("opt/bellek"),
               .operations = operations()};
  }
  ~Machine() override {
    for (const auto& [name, value] : m_variables) setenv(name.c_str(), value.c_str(), 1);
  }

  void set_variable(const char* name, const std::string& value) {
    const char* old = std::getenv(name);
    m_variables.emplace(name, old == nullptr ? "" : old);
    setenv(name, value.c_str(), 1);
  }

  fs::path write_program(const fs::path& name, const std::string& script = "") const {
    fs::permissions(write(name, "#!/bin/sh\n" + script), fs::perms::owner_all);
    return root() / name;
  }

  // Every file's bytes, link's target and folder's name.
  std::map<std::string, std::string> snapshot() const {
    std::map<std::string, std::string> all;
    for (const auto& entry : fs::recursive_directory_iterator(root())) {
      std::string& content = all[entry.path().lexically_relative(root())];
      if (entry.is_symlink()) {
        content = "-> " + fs::read_symlink(entry).string();
      } else if (entry.is_regular_file()) {
        content = read(entry);
      }
    }
    return all;
  }

  SetupReport install(const Client& client) const { return succeeded(setup(client, options)); }
  SetupReport uninstall(const Client& client) const {
    SetupOptions removal = options;
    removal.remove = true;
    return succeeded(setup(client, removal));
  }

  SetupOptions options;

 private:
  static SetupReport succeeded(SetupReport report) {
    for (const Error& error : report.errors) ADD_FAILURE() << error.message;
    return report;
  }

  std::map<std::string, std::string> m_variables;  // as they were
};

}  // namespace bellek::clients
