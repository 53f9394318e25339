#pragma once

#include <optional>

#include "clients/dialect.hpp"
#include "clients/setup_plan.hpp"

namespace bellek::clients {

// The name under which clients know `bellek mcp`.
inline constexpr std::string_view k_server_name = "bellek";
inline constexpr std::string_view k_server_command = "mcp";

// A client's entry of that name, whoever wrote it.
struct Server {
  std::string program;
  std::vector<std::string> arguments;
};

// None if the file, or the entry in it, is missing.
Result<std::optional<Server>> find_server(const fs::path& file);

// Makes a file that holds no hooks run the server from `program`, or with none takes the entry out.
// Whatever else the person set on an entry stays while the entry does.
Result<> plan_server(SetupPlan& plan, const Dialect& dialect, const fs::path& file,
                     const std::optional<std::string>& program);

// The report's line for taking an entry from one program to another, where none means no entry.
// Empty if nothing changes.
std::string server_change(const std::optional<std::string>& from, const std::optional<std::string>& to);

}  // namespace bellek::clients
