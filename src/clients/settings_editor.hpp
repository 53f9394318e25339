#pragma once

#include "clients/hook_entries.hpp"
#include "clients/plan.hpp"

namespace bellek::clients {

// Puts bellek's entries into one settings file, or takes them out. Nothing reaches the plan's steps
// before finish(), so after a failure the file is untouched.
class SettingsEditor {
 public:
  static Result<SettingsEditor> open(Plan& plan, const Dialect& dialect);

  // Bellek's hooks as the file was opened.
  const std::vector<InstalledHook>& old_hooks() const { return m_old_hooks; }
  bool has_changes() const { return !m_changes.empty(); }

  Result<> bind_hooks(const std::string& program);
  Result<> unbind_hooks();
  // Adds the `wanted` rules to permissions.allow, and takes out those of `former` that are not.
  Result<> set_rules(const std::vector<std::string>& wanted, const std::vector<std::string>& former);

  Result<> finish();

 private:
  SettingsEditor(Plan& plan, const Dialect& dialect, JsonText settings);

  fs::path file() const { return m_plan->folder() / m_dialect->settings_file; }
  Result<> update_hook(const InstalledHook& hook, const std::string& program);
  Result<> append(const JsonPath& list, const Json& value);
  Result<> erase(JsonPath path);
  std::optional<JsonPath> find_rule(const std::string& rule) const;
  // How the receipt names a part of this file.
  std::string entry(std::string_view kind, const Json& which) const;

  Plan* m_plan;
  const Dialect* m_dialect;
  JsonText m_settings;
  std::vector<InstalledHook> m_old_hooks;
  std::vector<std::string> m_changes;
  std::vector<std::string> m_kept;  // for the receipt
};

}  // namespace bellek::clients
