#pragma once

#include <optional>
#include <set>

#include "clients/setup.hpp"
#include "clients/shared/json_text.hpp"

namespace bellek::clients {

// The first line of each file that is wholly bellek's (in a skill, of its front matter).
inline constexpr std::string_view k_own_mark =
    "# Written by `bellek setup-hooks`. Delete this line and bellek will neither update nor remove this "
    "file.";
bool is_own_file(const fs::path& file);

// The shell command that a hook runs. Changing it makes each Codex user review the hooks again.
std::string hook_command(std::string_view program, std::string_view client, size_t part);
// Whether a hook's or a server's program is there: at its path, or on PATH.
bool can_run(const fs::path& program);

// The changes to one client's folder in one scope. They are gathered first and carried out afterwards, so
// that a dry run reports just what a real one does.
//
// A running client rewrites its settings too. So each change remembers the bytes from which it was planned,
// and is refused if the file holds others by then. Each file is replaced whole, and the files are changed in
// an order that lets a killed run be repeated.
//
// Removal deletes the folders, lists and rules that an installation would have added. Where the person had
// such a thing already, say an empty "hooks": {}, the installation writes that down in a receipt in the
// folder, so that removal keeps it. Most installations need no receipt.
class SetupPlan {
 public:
  SetupPlan(fs::path folder, SetupOptions options);

  const fs::path& folder() const { return m_folder; }
  const SetupOptions& options() const { return m_options; }

  // A file, relative to the folder or absolute, as it was read. It is changed only if it is still so.
  struct FileAsRead {
    fs::path file;
    std::string bytes;
  };

  // Each of `changes` becomes a line of the report.
  void write(const FileAsRead& target, std::string bytes, std::vector<std::string> changes);
  // Removes a settings file that has nothing left in it. False if it must stay, being a link.
  bool remove_emptied(const FileAsRead& target, std::vector<std::string> changes);
  // Makes a file that is wholly bellek's hold `bytes`, or with none removes it. `title` names it in
  // the report. A person's file is left alone.
  void set_own_file(const fs::path& file, const std::optional<std::string>& bytes, std::string_view title);

  void note(std::string text) { m_report.notes.push_back(std::move(text)); }
  void refuse(Error error) { m_report.errors.push_back(std::move(error)); }

  // These three write and read the receipt. `thing` is one line of text.
  void keep(std::string thing) { m_kept.insert(std::move(thing)); }
  void forget(const std::string& thing) { m_kept.erase(thing); }
  bool is_kept(const std::string& thing) const { return m_kept.contains(thing); }

  SetupReport carry_out() &&;

 private:
  struct Step {
    fs::path file;
    std::optional<std::string> bytes;  // none to remove it
    std::vector<std::string> changes;
    std::uint64_t hash_before = 0;  // a running client rewrites its settings too
  };

  void remove(const FileAsRead& target, std::vector<std::string> changes);
  std::vector<fs::path> folders_above(const fs::path& file) const;
  void plan_receipt(const std::optional<std::string>& bytes);
  void take_steps();
  Result<> take(const Step& step) const;

  fs::path m_folder;
  SetupOptions m_options;
  std::set<std::string> m_kept;
  std::vector<Step> m_steps;
  SetupReport m_report;
};

// The names under which bellek's skills are in the plan's folder, before the plan and after it.
struct SkillNames {
  std::vector<std::string> before;
  std::vector<std::string> after;
};

// Plans to install or remove the skills. `command` is how they tell the agent to run bellek. If the client
// also lists the skills in .agents/skills, `shared_home` is where it looks for the user's.
SkillNames plan_skills(SetupPlan& plan, std::string_view client_title, std::string_view command,
                       const std::optional<fs::path>& shared_home);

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
