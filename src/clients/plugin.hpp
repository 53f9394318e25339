#pragma once

#include <string>

#include "clients/client.hpp"

// How Claude Code runs bellek: from its settings, as this repository's plugin, whose hooks and server pass
// --plugin, or for a status line.
namespace bellek::clients {

// Whether the settings that the running client loaded hold bellek's hooks too. The plugin then stands down.
bool is_set_up_beside_plugin();

// Where the client was started, for one whose events follow the agent's `cd`; otherwise empty.
fs::path starting_folder(const Client& client);

struct Whereabouts {
  std::string session;
  std::string cwd;
};
// From what a status line's command is given; empty for anything else.
Whereabouts read_whereabouts(std::string payload);

}  // namespace bellek::clients
