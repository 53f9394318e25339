#pragma once

#include <optional>

#include "store/project.hpp"

namespace bellek {

// A file of the project, in whichever of its worktrees.
struct Place {
  fs::path worktree;  // the project's root there
  std::string path;   // relative to that
};

// Nothing if the file lies outside them all. It need not exist.
std::optional<Place> place_of(const store::Project& project, const fs::path& file);
// The one that holds `folder`, or else the project's root.
fs::path worktree_of(const store::Project& project, const fs::path& folder);

// A file's name in a form that ignores letter case and how its accents are encoded.
std::string comparable_name(std::string_view name);
// The one page of `paths` that `name` means: its path, the end of that, or its topic.
Result<std::string> page_named(std::string_view name, const std::vector<std::string>& paths);

inline fs::path default_report_path(const store::Project& project) {
  return project.state_dir / "report.html";
}

}  // namespace bellek
