#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "clients/client.hpp"

namespace bellek::clients {

enum class Scope : std::uint8_t { user, project };

struct SetupOptions {
  Scope scope = Scope::user;
  bool remove = false;
  bool dry_run = false;
  fs::path project_root;  // needed for Scope::project
  fs::path program;       // the running binary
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
Binding inspect(const Client& client, const fs::path& project_root);

}  // namespace bellek::clients
