#pragma once

#include <optional>
#include <set>

#include "clients/setup.hpp"

namespace bellek::clients {

// The first line of each file that is wholly bellek's (in a skill, of its front matter).
inline constexpr std::string_view k_own_mark =
    "# Written by `bellek setup-hooks`. Delete this line and bellek will neither update nor remove this "
    "file.";

bool is_own_file(const fs::path& file);

// The changes to one client's folder in one scope, gathered first so that a dry run reports just what
// a real one does.
//
// Removal deletes the folders, lists and rules that an installation would have added. Where the
// person had such a thing already, say an empty "hooks": {}, the installation writes that down in a
// receipt in the folder, so that removal keeps it. Most installations need none.
class SetupPlan {
 public:
  SetupPlan(fs::path folder, SetupOptions options);

  const fs::path& folder() const { return m_folder; }
  const SetupOptions& options() const { return m_options; }

  // A file, relative to the folder or absolute, as it was read. It is changed only if it is still so.
  struct Target {
    fs::path file;
    std::string bytes;
  };

  // Each of `changes` becomes a line of the report.
  void write(const Target& target, std::string bytes, std::vector<std::string> changes);
  // Removes a settings file that has nothing left in it. False if it must stay, being a link.
  bool remove_emptied(const Target& target, std::vector<std::string> changes);
  // Makes a file that is wholly bellek's hold `bytes`, or with none removes it. `title` names it in
  // the report. A person's file is left alone.
  void own(const fs::path& file, const std::optional<std::string>& bytes, std::string_view title);

  void note(std::string text) { m_report.notes.push_back(std::move(text)); }
  void refuse(Error error) { m_report.errors.push_back(std::move(error)); }

  // The receipt. `thing` is one line of text.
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

  void remove(const Target& target, std::vector<std::string> changes);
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

}  // namespace bellek::clients
