#include "app/events/edit_guard.hpp"

#include <algorithm>

#include "app/frame.hpp"
#include "app/retrieval/direct_edits.hpp"
#include "learning/expired_paths.hpp"

namespace bellek::app {
namespace {

bool is_truth_file(const store::Project& project, const std::string& path) {
  return store::is_markdown(path) && (path == project.memory_path() || learning::expired_path(project, path));
}

}  // namespace

std::string guard_edit(HookCall& hook, const std::vector<fs::path>& files) {
  const store::Project& project = hook.workspace.project();
  std::vector<std::string> pages;
  std::vector<std::string> unwarned;
  for (const auto& file : files) {
    std::string path = project.display(util::resolved(file));
    if (!is_truth_file(project, path)) continue;
    if (hook.is_first("guard " + path)) unwarned.push_back(path);
    pages.push_back(std::move(path));
  }
  if (!unwarned.empty()) {
    return fmt::format(
        "{} is this project's reviewed knowledge, which changes only with a person's approval. Use bellek's "
        "`propose` tool (or `bellek propose`) with the whole new text. If the person asked for this very "
        "edit, repeat it and it will go through; the page then counts as unreviewed until it is committed.",
        disarmed(fmt::to_string(fmt::join(unwarned, ", "))));
  }
  for (const auto& path : pages)
    hook.write<util::Database>(
        [&](util::Database& database) { return note_direct_edit(project, database, path); });
  return {};
}

}  // namespace bellek::app
