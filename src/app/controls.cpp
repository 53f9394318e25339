#include "app/controls.hpp"

#include <algorithm>

#include "state/recall_log.hpp"
#include "store/page.hpp"
#include "util/clock.hpp"
#include "util/text.hpp"

namespace bellek::app {
namespace {

// Before any hook has run there is no database, which reads as an empty one.
template <typename Read>
auto read_log(const Workspace& workspace, Read read) -> decltype(read(std::declval<state::RecallLog&>())) {
  auto database = workspace.open_state(state::Caller::reader);
  if (!database && database.error().fault == Fault::missing) return {};
  state::RecallLog log(TRY(std::move(database)));
  return read(log);
}

Json to_json(const std::optional<state::PromptRecord>& prompt) {
  if (!prompt) return nullptr;
  return {{"at", util::iso_time(prompt->at)},
          {"client", prompt->client},
          {"session", prompt->session},
          {"reason", prompt->reason},
          {"text", prompt->text}};
}

// People paste `path:line` from what the hook printed.
std::string_view without_line(std::string_view page) {
  const size_t colon = page.find_last_not_of("0123456789");
  return colon != std::string_view::npos && colon + 1 < page.size() && page[colon] == ':'
             ? page.substr(0, colon)
             : page;
}

Result<std::string> page_named(const Workspace& workspace, const fs::path& folder, std::string_view name,
                               const std::vector<std::string>& paths) {
  const std::string from_folder = workspace.project().display(util::resolved(folder / name));
  std::vector<std::string> matches;
  for (const auto& path : paths) {
    if (path == name || path == from_folder) return path;
    if (util::ascii_lower(store::topic_of(path)) == util::ascii_lower(name) ||
        path.ends_with(fmt::format("/{}", name)))
      matches.push_back(path);
  }
  if (matches.size() == 1) return matches.front();
  if (matches.empty())
    return fail(Fault::missing, "no page is named '{}'; give its path as `bellek last` shows it", name);
  return fail(Fault::invalid, "'{}' names several pages: {}", name, fmt::join(matches, ", "));
}

}  // namespace

Result<Output> last_injection(const Workspace& workspace) {
  const auto spoken = TRY(read_log(workspace, [](auto& log) { return log.last_prompt(true); }));
  const auto latest = TRY(read_log(workspace, [](auto& log) { return log.last_prompt(false); }));
  Output out{.data = {{"injection", to_json(spoken)}, {"latest_prompt", to_json(latest)}}};
  if (spoken) {
    out.line("Injected {} in {}:\n\n{}\n\nWhy: {}", util::ago(spoken->at), spoken->client, spoken->text,
             spoken->reason);
    out.line("To stop a page being offered: bellek mute PAGE");
  } else {
    out.line("The hooks have injected nothing in this project yet.");
  }
  if (latest && latest->text.empty())
    out.line("\nThe latest prompt, {}, got nothing: {}", util::ago(latest->at), latest->reason);
  return out;
}

Result<Output> recall_stats(const Workspace& workspace) {
  Output out;
  for (const char* name : {"offers", "silences", "consults"}) {
    const auto count = TRY(read_log(workspace, [&](auto& log) { return log.counter(name); })).count;
    out.data[name] = count;
    out.line("{:<9} {}", name, count);
  }
  out.data["pages"] = Json::array();
  const auto usage = TRY(read_log(workspace, [](auto& log) { return log.page_usage(); }));
  if (!usage.empty()) out.line("\noffered  opened  page");
  for (const auto& [path, offered, opened] : usage) {
    out.data["pages"].push_back({{"path", path}, {"offered", offered}, {"opened", opened}});
    out.line("{:>7}  {:>6}  {}", offered, opened, path);
  }
  return out;
}

Result<Output> set_muted(const Workspace& workspace, const fs::path& folder, std::string_view page,
                         bool muted) {
  auto database = TRY(workspace.open_state(state::Caller::command));
  state::RecallLog log(database);
  auto known = TRY(log.muted());  // a muted page may have been deleted since
  for (auto& file : store::list_pages(workspace.project(), workspace.config()).pages)
    known.insert(std::move(file.path));
  const std::string path =
      TRY(page_named(workspace, folder, without_line(page), {known.begin(), known.end()}));
  TRY(database.transaction(util::Database::Sync::yes, [&] { return log.set_muted(path, muted); }));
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
  const auto muted = TRY(read_log(workspace, [](auto& log) { return log.muted(); }));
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

}  // namespace bellek::app
