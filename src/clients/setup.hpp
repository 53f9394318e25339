#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "clients/client.hpp"

namespace bellek::clients {

enum class Scope : std::uint8_t { user, project };

struct AllowedCommand {
  std::string words;            // "goal done"
  bool takes_arguments = true;  // if false, only these very words are allowed
};

// The names of bellek's commands and MCP tools that go into a client's settings. They are written in the
// order of these lists.
struct OwnOperations {
  std::vector<AllowedCommand> allowed_commands;  // an agent may run these without asking
  // An earlier release had the client ask before these commands. An installation takes those rules out.
  std::vector<AllowedCommand> formerly_asked_commands;
  // An allowed command does the same as each of these tools, so a client that pays for every tool in every
  // request goes without them.
  std::vector<std::string> optional_tools;
  // The hook must see a call of these tools before it runs, to keep a subagent from making it. Codex trusts
  // a hook by its text, so a change to this list or the next makes its users review the hooks again.
  std::vector<std::string> tools_hooked_before;
  std::vector<std::string> tools_hooked_after;  // the hook must run after a call of these tools
};

struct SetupOptions {
  Scope scope = Scope::user;
  bool remove = false;
  bool dry_run = false;
  fs::path project_root;  // needed for Scope::project
  fs::path program;       // the running binary
  OwnOperations operations;
};

struct Change {
  fs::path file;
  std::string what;  // "add the SessionStart hook": reads well whether it was done or would be
};

struct SetupReport {
  std::vector<Change> changes;     // empty if all was in place
  std::vector<std::string> notes;  // what the person should know or do
  std::vector<Error> errors;       // each left one file untouched; the others were still done
};

// Installs or removes bellek's hooks, skills, MCP server and permissions. Whatever else the files hold keeps
// its bytes.
SetupReport setup(const Client& client, const SetupOptions& options);

// Whether bellek is installed in a client, and if not, what keeps it from working.
struct Binding {
  enum class State : std::uint8_t {
    bound,
    partly,  // some hooks, or the MCP server, are missing or out of date
    unbound,
    program_missing,  // the hooks name a binary that is not there
    unreadable,       // a settings file cannot be parsed
    disabled,         // the client's settings turn hooks off
    awaiting_review,  // the client skips the hooks until a person trusts them
  };

  State state = State::unbound;
  fs::path file;       // the settings that decided it
  std::string detail;  // the cause, for a person; empty when bound
  std::string remedy;  // the command or step that mends it; empty when bound
};

// How the client is bound to bellek, in either scope. `project_root` may be empty.
Binding inspect(const Client& client, const fs::path& project_root, const OwnOperations& operations);

}  // namespace bellek::clients
