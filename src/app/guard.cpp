#include "app/guard.hpp"

#include <algorithm>

#include "app/caveats.hpp"
#include "app/frame.hpp"
#include "learning/targets.hpp"
#include "state/review_log.hpp"

namespace bellek::app {
namespace {

bool is_truth_file(const store::Project& project, const std::string& path) {
  return store::is_markdown(path) &&
         (path == project.store_name + "/memory.md" || learning::expired_path(project, path));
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
        "`propose` tool "
        "(or `bellek propose`) with the whole new text. If the person asked for this very edit, repeat it "
        "and it will go "
        "through; the page then counts as unreviewed until it is committed.",
        disarmed(fmt::format("{}", fmt::join(unwarned, ", "))));
  }
  for (const auto& path : pages) {
    if (hook.database() == nullptr) break;
    std::ignore =
        is_unreviewed(project, *hook.database(), path);  // forgets an earlier edit that was since committed
    hook.write<state::ReviewLog>([&](state::ReviewLog& log) {
      return log.note_direct_edit(project.root / path, content_hash(project.root / path));
    });
  }
  return {};
}

}  // namespace bellek::app
