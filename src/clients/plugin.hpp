#pragma once

#include <string>

// What Claude Code runs besides the hooks of its settings: this repository's plugin, whose hooks and server
// pass --plugin, and a status line.
namespace bellek::clients {

// Whether the settings that the running client loaded hold bellek's hooks too. The plugin then stands down.
bool is_set_up_beside_plugin();

struct Whereabouts {
  std::string session;
  std::string cwd;
};
// From what a status line's command is given; empty for anything else.
Whereabouts read_whereabouts(std::string payload);

}  // namespace bellek::clients
