#pragma once

#include "clients/shared/json_text.hpp"
#include "clients/shared/setup_plan.hpp"

namespace bellek::clients {

// Puts bellek's entries into one of a person's JSON files, or takes them out, as a part of a SetupPlan.
//
// Adding an entry creates the lists and objects above it, and erasing one erases those that it leaves empty.
// The editor notes in the plan's receipt which of them the person had already, so that those stay. Nothing
// reaches the plan before finish(), so after a failure the file is untouched.
class SettingsEditor {
 public:
  static Result<SettingsEditor> open(SetupPlan& plan, const fs::path& file);

  const JsonText& settings() const { return m_settings; }
  bool has_changes() const { return !m_changes.empty(); }
  // Adds a line to the report. The file is written only if some change was reported.
  void report(std::string change) { m_changes.push_back(std::move(change)); }

  Result<> append(const JsonPath& list, const JsonValue& value);
  // Sets a member of an object. `path` ends with the member's key.
  Result<> set(JsonPath path, const JsonValue& value);
  Result<> erase(JsonPath path);
  // Adds the `wanted` strings to a list, takes out those of `former` that are not wanted, and reports both.
  // `verb` says what the list does with its strings.
  Result<> set_rules(const JsonPath& list, const std::vector<std::string>& wanted,
                     const std::vector<std::string>& former, std::string_view verb = "allow");

  Result<> finish();

 private:
  SettingsEditor(SetupPlan& plan, fs::path file, JsonText settings)
      : m_plan(&plan), m_target{std::move(file), settings.text()}, m_settings(std::move(settings)) {}

  void keep_empty_containers(JsonPath path);
  Result<> naming_the_file(Result<> result) const;
  std::optional<JsonPath> find_rule(JsonPath list, const std::string& rule) const;
  // How the receipt names a part of this file.
  std::string entry(std::string_view kind, const JsonValue& which) const;
  std::string empty_entry(const JsonPath& path) const { return entry("empty", JsonValue::strings(path)); }
  std::string blank_entry() const { return entry("blank", JsonValue::array({})); }

  SetupPlan* m_plan;
  SetupPlan::FileAsRead m_target;
  JsonText m_settings;
  std::vector<std::string> m_changes;
  std::vector<std::string> m_kept;  // for the receipt
};

}  // namespace bellek::clients
