#include "clients/client.hpp"

#include <algorithm>
#include <array>

#include "clients/dialect.hpp"
#include "util/environment.hpp"
#include "util/process.hpp"

namespace bellek::clients {
namespace {

constexpr Client k_claude_client(k_claude);
constexpr Client k_codex_client(k_codex);
constexpr Client k_gemini_client(k_gemini);
constexpr std::array k_clients{&k_claude_client, &k_codex_client, &k_gemini_client};

bool runs_this_shell(const Client* client) {
  return client->dialect().runs_this_shell();
}

}  // namespace

std::string_view Client::name() const {
  return m_dialect->name;
}

std::string_view Client::title() const {
  return m_dialect->title;
}

std::string_view Client::instruction_file() const {
  return m_dialect->instruction_file;
}

std::string_view Client::call_id_key() const {
  return m_dialect->call_id_key;
}

bool Client::is_present() const {
  return util::is_directory(m_dialect->user_folder()) || util::find_program(name());
}

std::span<const Client* const> all_clients() {
  return k_clients;
}

const Client* find_client(std::string_view name) {
  for (const Client* client : k_clients) {
    if (client->name() == name) return client;
  }
  return nullptr;
}

bool inside_agent_shell() {
  return std::ranges::any_of(k_clients, runs_this_shell);
}

std::vector<const Client*> clients_of_shell() {
  std::vector<const Client*> running;
  std::ranges::copy_if(k_clients, std::back_inserter(running), runs_this_shell);
  return running;
}

fs::path start_of_shell() {
  const auto running = clients_of_shell();
  return running.size() == 1 ? running.front()->dialect().start_of_shell() : "";
}

bool inside_subagent_shell() {
  return std::ranges::any_of(k_clients, [](const Client* client) {
    return client->dialect().runs_subagents_shell != nullptr && client->dialect().runs_subagents_shell();
  });
}

// Where one client has started another, both have left their variables, and nothing says which is nearer.
std::optional<std::string> session_of_shell() {
  if (std::ranges::count_if(k_clients, runs_this_shell) != 1) return std::nullopt;
  const char* variable = (*std::ranges::find_if(k_clients, runs_this_shell))->dialect().session_variable;
  return variable == nullptr ? std::nullopt : util::environment(variable);
}

fs::path settings_folder(const Dialect& dialect, Scope scope, const fs::path& project_root) {
  return scope == Scope::user ? dialect.user_folder() : project_root / dialect.project_folder;
}

std::vector<fs::path> settings_files(const Dialect& dialect, const fs::path& project_root) {
  std::vector<fs::path> files;
  for (const Scope scope : {Scope::project, Scope::user}) {
    if (scope == Scope::project && project_root.empty()) continue;
    const fs::path folder = settings_folder(dialect, scope, project_root);
    if (scope == Scope::project && !dialect.local_settings_file.empty())
      files.push_back(folder / dialect.local_settings_file);
    files.push_back(folder / dialect.settings_file);
  }
  return files;
}

}  // namespace bellek::clients
