#pragma once

#include "clients/shared/claude_style_protocol.hpp"
#include "clients/shared/setup_plan.hpp"

namespace bellek::clients {

// One of bellek's own handlers in a settings file.
struct InstalledHook {
  std::string event;
  size_t group;    // its group's place in the event's list
  size_t handler;  // its place in that group
  std::string matcher;
  std::string program;  // a path, or a name to find on PATH
  size_t part;

  bool serves(const HookEvent& wanted) const { return event == wanted.name && part == wanted.part; }
  JsonPath group_path() const { return {"hooks", event, std::to_string(group)}; }
  JsonPath path() const { return {"hooks", event, std::to_string(group), "hooks", std::to_string(handler)}; }
};

// Finds and edits bellek's hooks in settings that have Claude Code's layout:
//
//   "hooks": {EVENT: [{"matcher": TOOLS, "hooks": [{"type": "command", "command": COMMAND}]}]}
//
// Each event has a list of groups, and each group has a matcher and a list of handlers. bellek adds a group
// of its own for each of its hooks. A handler is bellek's only if its command is exactly a hook_command().
// Any other is a person's own, even if it calls bellek. If a person adds a handler to one of bellek's groups,
// the group and its matcher reparse the person's.
struct HookGroups {
  std::string_view client;  // the value of --client
  std::span<const HookEvent> events;
  int timeout;                    // in the client's own unit
  std::string_view handler_name;  // if not empty, the client shows this in place of the command

  // bellek's handlers, in the order of the file.
  std::vector<InstalledHook> find(const JsonText& settings) const;
  // The titles of the hooks that are missing or out of date, such as "SessionStart (part 2)".
  std::vector<std::string> lacking(const JsonText& settings, const OwnOperations& operations) const;
  Result<> install(SettingsEditor& editor, const std::string& program, const OwnOperations& operations) const;
  Result<> remove(SettingsEditor& editor) const;
};

// No hook of bellek's takes this long; it bounds the wait if the machine stalls.
inline constexpr int k_hook_timeout_seconds = 10;

}  // namespace bellek::clients
