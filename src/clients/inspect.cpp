#include <fmt/ranges.h>

#include <algorithm>

#include "clients/hook_entries.hpp"
#include "clients/server.hpp"

namespace bellek::clients {
namespace {

using State = Binding::State;

std::string setup_command(const Dialect& dialect, Scope scope) {
  return fmt::format("bellek setup-hooks --client {}{}", dialect.name,
                     scope == Scope::project ? " --scope project" : "");
}

std::vector<std::string> unbound_events(const Dialect& dialect, const Installation& installed) {
  std::vector<std::string> names;
  for (const HookEvent& event : dialect.events) {
    const auto hook =
        std::ranges::find_if(installed.hooks, [&](const InstalledHook& own) { return own.serves(event); });
    if (hook == installed.hooks.end() || is_outdated(*hook, event, *installed.settings)) {
      names.push_back(hook_title(event.name, event.part));
    }
  }
  return names;
}

std::optional<Binding> find_server_fault(const Dialect& dialect, Scope scope, const fs::path& project_root) {
  const fs::path file = dialect.server_file(scope, project_root);
  const std::string set_up = setup_command(dialect, scope);
  const auto server = find_server(file);
  if (!server)
    return Binding{State::unreadable, file, server.error().message, "mend the file, then " + set_up};
  const std::optional<Server>& entry = *server;
  if (!entry) return Binding{State::partly, file, "the MCP server is not registered", set_up};
  if (entry->program.empty() || can_run(entry->program)) return std::nullopt;
  return Binding{State::partly, file,
                 fmt::format("the MCP server runs {}, which is not there", entry->program),
                 "take its entry out of the file, then " + set_up};
}

Binding inspect_scope(const Dialect& dialect, Scope scope, const fs::path& project_root) {
  const fs::path file = settings_folder(dialect, scope, project_root) / dialect.settings_file;
  const std::string set_up = setup_command(dialect, scope);
  const auto settings = JsonText::read(file);
  if (!settings) return {State::unreadable, file, settings.error().message, "mend the file, then " + set_up};

  const Installation installed{project_root, file, &*settings, find_hooks(dialect, *settings)};
  if (installed.hooks.empty()) return {State::unbound, file, "bellek's hooks are not installed", set_up};
  if (std::string objection = syntax_objection(dialect, *settings); !objection.empty()) {
    return {State::unreadable, file, std::move(objection),
            fmt::format("save {} as plain JSON", file.string())};
  }
  for (const InstalledHook& hook : installed.hooks) {
    if (can_run(hook.program)) continue;
    return {State::program_missing, file, fmt::format("the hooks run {}, which is not there", hook.program),
            scope == Scope::project ? "put bellek on PATH" : set_up};
  }
  if (const auto events = unbound_events(dialect, installed); !events.empty()) {
    return {State::partly, file, fmt::format("missing or out of date: {}", fmt::join(events, ", ")), set_up};
  }
  if (auto obstacle = dialect.find_obstacle(installed)) return *obstacle;
  return find_server_fault(dialect, scope, project_root).value_or(Binding{State::bound, file});
}

std::optional<Binding> inspect_plugin(const Dialect& dialect, const fs::path& project_root) {
  const auto setting =
      find_setting(settings_files(dialect, project_root), {"enabledPlugins", "bellek@bellek"});
  if (!setting || setting->value.text != "true") return std::nullopt;
  if (can_run(k_program_name)) return Binding{State::bound, setting->file};
  return Binding{State::disabled, setting->file, "the plugin finds no bellek on PATH", "put bellek on PATH"};
}

}  // namespace

// One working scope is enough. Otherwise a fault says more than an absence.
Binding inspect(const Client& client, const fs::path& project_root, const OwnOperations& /*operations*/) {
  Binding user = inspect_scope(client.dialect(), Scope::user, project_root);
  if (user.state == State::bound || project_root.empty()) return user;
  Binding project = inspect_scope(client.dialect(), Scope::project, project_root);
  if (user.state == State::unbound && project.state == State::unbound) {
    if (auto plugin = inspect_plugin(client.dialect(), project_root)) return *plugin;
  }
  const bool says_more = user.state == State::unbound && project.state != State::unbound;
  return project.state == State::bound || says_more ? project : user;
}

}  // namespace bellek::clients
