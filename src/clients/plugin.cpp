#include "clients/plugin.hpp"

#include <algorithm>

#include "clients/hook_entries.hpp"
#include "util/environment.hpp"

namespace bellek::clients {

// Claude Code loads a project's settings only from the folder in which it was started.
bool is_set_up_beside_plugin() {
  const fs::path start = util::environment(k_claude.start_folder_variable).value_or(util::resolved("."));
  return std::ranges::any_of(settings_files(k_claude, start), [](const fs::path& file) {
    const auto settings = JsonText::read(file);
    return settings && syntax_objection(k_claude, *settings).empty() &&
           std::ranges::any_of(find_hooks(k_claude, *settings),
                               [](const InstalledHook& hook) { return can_run(hook.program); });
  });
}

fs::path starting_folder(const Client& client) {
  const char* variable = client.dialect().start_folder_variable;
  return variable == nullptr ? "" : util::environment(variable).value_or("");
}

Whereabouts read_whereabouts(std::string payload) {
  const auto record = Record::parse(payload);
  return record ? Whereabouts{record->root()["session_id"].text(), record->root()["cwd"].text()}
                : Whereabouts();
}

}  // namespace bellek::clients
