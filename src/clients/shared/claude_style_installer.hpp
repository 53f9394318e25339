#pragma once

#include "clients/installer.hpp"
#include "clients/shared/hook_groups.hpp"

namespace bellek::clients {

// The Installer of a client that keeps its settings as Claude Code does.
//
// Such a client has a folder for the user and one in each project. The folder holds the skills, and a JSON
// file with groups of hooks (see HookGroups). The MCP server is an entry under "mcpServers", in that file or
// in another. An installation plans the skills, the hooks, the server and the permissions, in that order. A
// file that cannot be understood is reported and left untouched, and the other files are still done.
//
// bellek keeps no record of an installation. It recognises an earlier one by the hooks and skills that it
// left, and works out from those which permissions and which server entry are bellek's to change.
//
// A client passes its Layout, and overrides those of the protected functions in which it differs.
class ClaudeStyleInstaller : public Installer {
 public:
  struct Layout {
    std::string_view title;                // the client's
    std::string_view project_folder;       // relative to a project's root
    std::string_view settings_file;        // in the user's or the project's folder; it holds the hooks
    std::string_view local_settings_file;  // in the project's folder, and not committed; may be empty
    util::JsonExtensions syntax;           // what the client accepts beyond plain JSON
    HookGroups hooks;
    std::string_view project_note;    // for the person, after an installation in a project
    std::string_view new_hooks_note;  // for the person, after hooks were written; may be empty
  };
  // What an agent may do without asking.
  struct Permissions {
    std::vector<AllowedCommand> commands;        // with the program: "bellek retrieve"
    std::vector<AllowedCommand> asked_commands;  // the client asks before these, although a rule allows them
    std::vector<std::string> skills;
    bool server = false;  // all of its tools, since none runs a command that is a person's
  };

  explicit ClaudeStyleInstaller(const Layout& layout) : m_layout(layout) {}

  SetupReport setup(const SetupOptions& options) const final;
  Binding inspect(const fs::path& project_root, const OwnOperations& operations) const final;

  fs::path settings_folder(Scope scope, const fs::path& project_root) const;
  // The settings files of both scopes, with the one that prevails first. `project_root` may be empty.
  std::vector<fs::path> settings_files(const fs::path& project_root) const;
  // Whether the client would run a hook of bellek's from this file.
  bool has_working_hook(const fs::path& file) const;

 protected:
  // The client's entry for the server named k_server_name, whoever wrote it.
  struct Server {
    std::string program;
    std::vector<std::string> arguments;
  };
  // A settings file that holds all of bellek's hooks.
  struct HookedSettings {
    fs::path project_root;  // may be empty
    fs::path file;
    const JsonText* settings;
    std::vector<InstalledHook> hooks;
  };

  // The report's line for taking the server from one program to another, where no program means no entry. It
  // is empty if nothing changes.
  static std::string server_change(const std::optional<std::string>& from,
                                   const std::optional<std::string>& to);
  static JsonValue server_arguments() { return JsonValue::strings({std::string(k_server_command)}); }

  virtual fs::path server_file(Scope scope, const fs::path& project_root) const = 0;
  virtual JsonValue::Members server_entry(const std::string& program,
                                          const OwnOperations& operations) const = 0;
  // These two serve a file that is not JSON. plan_server() makes a file that holds no hooks run the server
  // from `program`, or with no program takes the entry out. Whatever else the person set on the entry stays.
  virtual Result<std::optional<Server>> find_server(const fs::path& file) const;
  virtual Result<> plan_server(SetupPlan& plan, const fs::path& file,
                               const std::optional<std::string>& program) const;

  // A client keeps permissions in its settings or in a file of their own. A removal wants none.
  virtual Result<> edit_permissions(SettingsEditor& /*editor*/, Scope /*scope*/,
                                    const Permissions& /*wanted*/, const Permissions& /*former*/) const {
    return {};
  }
  virtual void plan_permissions_file(SetupPlan& /*plan*/, const Permissions& /*wanted*/) const {}
  // See plan_skills().
  virtual std::optional<fs::path> shared_skills_home() const { return std::nullopt; }

  // Why hooks that are installed would still not run.
  virtual std::optional<Binding> find_obstacle(const HookedSettings& installed) const = 0;
  // How the client is bound by a plugin, if no settings hold the hooks.
  virtual std::optional<Binding> inspect_plugin(const fs::path& /*project_root*/) const {
    return std::nullopt;
  }

 private:
  class Run;

  std::string syntax_objection(const JsonText& settings) const;
  Result<> edit_server(SettingsEditor& editor, const std::optional<std::string>& program,
                       const OwnOperations& operations) const;
  void note_scope(SetupPlan& plan) const;
  Binding inspect_scope(Scope scope, const fs::path& project_root, const OwnOperations& operations) const;
  std::optional<Binding> find_server_fault(const fs::path& file, const std::string& set_up) const;

  Layout m_layout;
};

}  // namespace bellek::clients
