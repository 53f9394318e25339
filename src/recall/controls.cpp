#include "recall/controls.hpp"

#include <algorithm>

#include "util/text.hpp"
#include "workspace/places.hpp"

namespace bellek::recall {
namespace {

// It may have been for another client, or from before a page was denied.
Result<std::optional<state::PromptRecord>> last_prompt(const Workspace& workspace, bool that_got_text) {
  auto prompt =
      TRY(workspace.read_state<state::RecallLog>([&](auto& log) { return log.last_prompt(that_got_text); }));
  if (!prompt || !workspace.project().withholds) return prompt;
  for (const auto& page : workspace.list_pages().pages) {
    if (store::is_withheld(workspace.project(), page) && util::contains(prompt->text, page.path))
      prompt->text = fmt::format("(withheld: the client's settings deny reading {})", page.path);
  }
  return prompt;
}

}  // namespace

Result<LastInjection> last_injection(const Workspace& workspace) {
  return LastInjection{TRY(last_prompt(workspace, true)), TRY(last_prompt(workspace, false))};
}

Result<RecallStats> recall_stats(const Workspace& workspace) {
  return workspace.read_state<state::RecallLog>([](state::RecallLog& log) -> Result<RecallStats> {
    return RecallStats{TRY(log.counter("fires")).count, TRY(log.counter("silences")).count,
                       TRY(log.counter("consults")).count, TRY(log.page_usage())};
  });
}

Result<std::string> set_muted(const Workspace& workspace, const fs::path& folder, std::string_view page,
                              bool muted) {
  // A muted page may have been deleted since.
  auto known = TRY(muted_pages(workspace));
  for (auto& file : workspace.list_pages().pages) known.insert(std::move(file.path));
  const std::string from_folder = workspace.project().display(util::resolved(folder / page));
  std::string path =
      TRY(page_named(known.contains(from_folder) ? from_folder : page, {known.begin(), known.end()}));
  TRY(workspace.write_state(
      [&](util::Database& database) { return state::RecallLog(database).set_muted(path, muted); }));
  return path;
}

Result<std::set<std::string, std::less<>>> muted_pages(const Workspace& workspace) {
  return workspace.read_state<state::RecallLog>([](auto& log) { return log.muted(); });
}

Result<> switch_hooks(const Workspace& workspace, bool on) {
  TRY(store::prepare_state_dir(workspace.project()));
  return state::set_off(workspace.project().state_dir, !on);
}

}  // namespace bellek::recall
