#include "recall/controls.hpp"

#include <algorithm>

#include "state/recall_log.hpp"
#include "util/clock.hpp"
#include "util/text.hpp"
#include "workspace/places.hpp"

namespace bellek::recall {
namespace {

Json to_json(const std::optional<state::PromptRecord>& prompt) {
  if (!prompt) return nullptr;
  return {{"at", util::iso_time(prompt->at)},
          {"client", prompt->client},
          {"session", prompt->session},
          {"reason", prompt->reason},
          {"text", prompt->text}};
}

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

Result<Output> last_injection(const Workspace& workspace) {
  const auto spoken = TRY(last_prompt(workspace, true));
  const auto latest = TRY(last_prompt(workspace, false));
  Output out{.data = {{"injection", to_json(spoken)}, {"latest_prompt", to_json(latest)}}};
  if (spoken) {
    out.line("Injected {} in {}:\n\n{}\n\nWhy: {}", util::ago(spoken->at), spoken->client, spoken->text,
             spoken->reason);
    out.line("To stop a page being offered: bellek mute PAGE");
  } else {
    out.line("The hooks have injected nothing in this project yet.");
  }
  if (state::is_off(workspace.project().state_dir)) {
    out.line("\nThe hooks are off in this project until `bellek on`.");
  } else if (latest && latest->text.empty())
    out.line("\nThe latest prompt, {}, got nothing: {}", util::ago(latest->at), latest->reason);
  return out;
}

Result<Output> recall_stats(const Workspace& workspace) {
  Output out;
  for (const char* name : {"fires", "silences", "consults"}) {
    const auto count =
        TRY(workspace.read_state<state::RecallLog>([&](auto& log) { return log.counter(name); })).count;
    out.data[name] = count;
    out.line("{:<9} {}", name, count);
  }
  out.data["pages"] = Json::array();
  const auto usage = TRY(workspace.read_state<state::RecallLog>([](auto& log) { return log.page_usage(); }));
  if (!usage.empty()) out.line("\noffered  opened  page");
  for (const auto& [path, offered, opened] : usage) {
    out.data["pages"].push_back({{"path", path}, {"offered", offered}, {"opened", opened}});
    out.line("{:>7}  {:>6}  {}", offered, opened, path);
  }
  return out;
}

Result<Output> set_muted(const Workspace& workspace, const fs::path& folder, std::string_view page,
                         bool muted) {
  // A muted page may have been deleted since.
  auto known = TRY(workspace.read_state<state::RecallLog>([](auto& log) { return log.muted(); }));
  for (auto& file : workspace.list_pages().pages) known.insert(std::move(file.path));
  const std::string from_folder = workspace.project().display(util::resolved(folder / page));
  const std::string path =
      TRY(page_named(known.contains(from_folder) ? from_folder : page, {known.begin(), known.end()}));
  TRY(workspace.write_state(
      [&](util::Database& database) { return state::RecallLog(database).set_muted(path, muted); }));
  Output out{.data = {{"path", path}, {"muted", muted}}};
  if (muted) {
    out.line("{} will not be offered unasked; `retrieve` still finds it. To undo: bellek unmute {}", path,
             util::shell_quote(path));
  } else {
    out.line("{} may be offered again.", path);
  }
  return out;
}

Result<Output> list_muted(const Workspace& workspace) {
  const auto muted = TRY(workspace.read_state<state::RecallLog>([](auto& log) { return log.muted(); }));
  Output out{.data = {{"muted", muted}}};
  for (const auto& path : muted) out.line("{}", path);
  if (muted.empty()) out.line("No page is muted.");
  return out;
}

Result<Output> switch_hooks(const Workspace& workspace, bool on) {
  TRY(store::prepare_state_dir(workspace.project()));
  TRY(state::set_off(workspace.project().state_dir, !on));
  Output out{.data = {{"on", on}}};
  out.line("{}", on ? "The hooks are on in this project."
                    : "The hooks are silent in this project until `bellek on`.");
  return out;
}

}  // namespace bellek::recall
