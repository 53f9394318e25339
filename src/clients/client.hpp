#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "util/files.hpp"

namespace bellek::clients {

struct Dialect;  // clients/dialect.hpp; only this layer looks inside

// One coding agent's program. There is one constant for each, and threads may share it.
class Client {
 public:
  explicit constexpr Client(const Dialect& dialect) : m_dialect(&dialect) {}

  std::string_view name() const;              // "claude": its program, and the value of --client
  std::string_view title() const;             // "Claude Code"
  std::string_view instruction_file() const;  // "CLAUDE.md"
  // The key in an MCP call's _meta whose value is Event::own_tool_call; empty if it sends none.
  std::string_view call_id_key() const;
  // Whether its program is on PATH or its configuration folder exists.
  bool is_present() const;

  const Dialect& dialect() const { return *m_dialect; }

 private:
  const Dialect* m_dialect;
};

std::span<const Client* const> all_clients();
// Null if there is none of that name.
const Client* find_client(std::string_view name);

// The files that should carry the generated index block, so that each client reads it once: those
// that exist, and those to create for a client that is present and would read none. All lie
// within the project.
std::vector<fs::path> instruction_files(const fs::path& project_root);

// The conversation whose agent runs this process, if its client says.
std::optional<std::string> session_of_shell();

// Whether a client's variables say that an agent, not a person, runs this process.
bool inside_agent_shell();
// The clients that say so. Where one has started another, both do.
std::vector<const Client*> clients_of_shell();
// Where that agent's conversation started, by its client's own records; empty if they do not tell.
fs::path start_of_shell();
// Whether the variables say that the agent is a subagent. Only Codex's can.
bool inside_subagent_shell();

}  // namespace bellek::clients
