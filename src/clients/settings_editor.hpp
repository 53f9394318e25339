#pragma once

#include "clients/hook_entries.hpp"
#include "clients/setup_plan.hpp"

namespace bellek::clients {

// Where JSON settings keep bellek's MCP server.
JsonPath server_path();

// Puts bellek's entries into one settings file, or takes them out. Nothing reaches the plan's steps
// before finish(), so after a failure the file is untouched.
class SettingsEditor {
 public:
  static Result<SettingsEditor> open(SetupPlan& plan, const Dialect& dialect, const fs::path& file);

  bool has_changes() const { return !m_changes.empty(); }

  Result<> bind_hooks(const std::string& program);
  Result<> unbind_hooks();
  // Makes the MCP server run from `program`, or with none takes it out.
  Result<> set_server(const std::optional<std::string>& program);
  // Adds the `wanted` rules to a list, and takes out those of `former` that are not. `verb` is what
  // the list does.
  Result<> set_rules(const JsonPath& list, const std::vector<std::string>& wanted,
                     const std::vector<std::string>& former, std::string_view verb = "allow");

  Result<> finish();

 private:
  SettingsEditor(SetupPlan& plan, const Dialect& dialect, fs::path file, JsonText settings);

  Result<> update_hook(const InstalledHook& hook, const std::string& program);
  Result<> append(const JsonPath& list, const Json& value);
  void keep_hollow_parts(JsonPath path);
  Result<> naming_the_file(Result<> result) const;
  Result<> erase(JsonPath path);
  std::optional<JsonPath> find_rule(JsonPath list, const std::string& rule) const;
  // How the receipt names a part of this file.
  std::string entry(std::string_view kind, const Json& which) const;

  SetupPlan* m_plan;
  const Dialect* m_dialect;
  SetupPlan::Target m_target;
  JsonText m_settings;
  std::vector<InstalledHook> m_old_hooks;  // bellek's, as the file was opened
  std::vector<std::string> m_changes;
  std::vector<std::string> m_kept;  // for the receipt
};

}  // namespace bellek::clients
