#pragma once

#include "clients/read_rules.hpp"
#include "clients/setup.hpp"

namespace bellek::clients {

// How the binary is named where no path may be written.
inline constexpr std::string_view k_program_name = "bellek";
// The name under which clients know the MCP server, and the command that runs it.
inline constexpr std::string_view k_server_name = "bellek";
inline constexpr std::string_view k_server_command = "mcp";
// The instruction file that is not any one client's.
inline constexpr std::string_view k_shared_instructions = "AGENTS.md";

// The files of a project that a client reads as instructions, or would read once they were created.
struct Instructions {
  std::vector<fs::path> files;   // relative to the project's root
  bool expands_imports = false;  // whether the client follows an @path in them
};

// The files in which a person configures a client: what bellek puts there, and what it learns from them.
//
// setup() installs or removes whatever connects the client to bellek. That may be entries in a settings file,
// a file of hooks that is bellek's alone, or a plugin's script. Whatever the form, a second run must change
// nothing, a dry run must report what a real one does, and removal must restore every byte.
// In shared/, SetupPlan gives those guarantees for any set of files, and SettingsEditor for entries in a
// person's JSON. ClaudeStyleInstaller combines them for the clients that keep hooks as Claude Code does.
//
// The other functions only read. setup.hpp, read_rules.hpp and client.hpp state the contracts.
class Installer {
 public:
  virtual ~Installer() = default;

  // The folder of the user's own settings, and the variable that moves it.
  virtual fs::path user_folder() const = 0;
  virtual std::string_view folder_variable() const = 0;

  // In the project scope, `options` has a project.
  virtual SetupReport setup(const SetupOptions& options) const = 0;
  virtual Binding inspect(const fs::path& project_root, const OwnOperations& operations) const = 0;

  virtual Instructions instructions(const fs::path& project_root) const = 0;
  virtual void add_project_folders(ProjectFolders& folders) const = 0;
  // Adds the rules in the user's settings, and in those of each of `folders`.
  virtual void read_denials(std::span<const fs::path> folders, ReadRules& rules) const = 0;
  virtual std::vector<fs::path> added_folders() const { return {}; }
  virtual void find_memories(const fs::path& /*project_root*/, const fs::path& /*main_root*/,
                             Memories& /*found*/) const {}
};

}  // namespace bellek::clients
