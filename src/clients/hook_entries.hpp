#pragma once

#include "clients/dialect.hpp"
#include "clients/json_text.hpp"

namespace bellek::clients {

// How the binary is named where no path may be written.
inline constexpr std::string_view k_program_name = "bellek";

// The shell command of every hook. Changing it makes each Codex user review the hooks again.
std::string hook_command(const Dialect& dialect, std::string_view program, size_t part);

// Whether a hook's or a server's program is there: at its path, or on PATH.
bool can_run(const fs::path& program);

// How a person is told of an entry: "SessionStart", or "SessionStart (part 2)".
std::string hook_title(std::string_view event, size_t part);

// What to append to an event's list.
Json hook_group(const Dialect& dialect, const HookEvent& event, std::string_view program);

// The handlers whose command is exactly a hook_command(), in file order. Any other is a person's own,
// even if it calls bellek.
std::vector<InstalledHook> find_hooks(const Dialect& dialect, const JsonText& settings);

JsonPath group_path(const InstalledHook& hook);
JsonPath handler_path(const InstalledHook& hook);
// Whether a person added no handler to its group.
bool has_group_to_itself(const InstalledHook& hook, const JsonText& settings);
// Whether it matches other things than `event` asks for. A shared group's matcher is the person's.
bool is_outdated(const InstalledHook& hook, const HookEvent& event, const JsonText& settings);

// Why the client would not read settings that bellek can edit; empty if it would.
std::string syntax_objection(const Dialect& dialect, const JsonText& settings);

}  // namespace bellek::clients
