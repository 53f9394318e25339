#include "clients/codex/codex.hpp"
#include "clients/shared/toml_text.hpp"
#include "util/environment.hpp"
#include "util/hash.hpp"
#include "util/text.hpp"

namespace bellek::clients::codex {
namespace {

using Folders = std::span<const fs::path>;
using List = ReadRules::List;

constexpr const char* k_folder_variable = "CODEX_HOME";
constexpr const char* k_project_folder = ".codex";
constexpr const char* k_managed_folder = "/etc/codex";
constexpr int k_default_timeout_seconds = 600;

TomlPath server_path() {
  return {"mcp_servers", std::string(k_server_name)};
}

bool is_denial(const toml::node& access) {
  return access.value_or(std::string()) == "deny" || access.value_or(std::string()) == "none";
}

// An entry names a path, or else a table of paths below a folder or below each root of the workspace.
void add_entries(const toml::table& entries, Folders folders, List& list) {
  for (const auto& [key, access] : entries) {
    const bool is_workspace = key == ":workspace_roots" || key == ":project_roots";
    const std::vector named{util::expand_home(key.str())};
    if (!is_workspace && !named.front().is_absolute()) continue;
    for (const fs::path& base : is_workspace ? folders : Folders(named)) {
      if (!access.is_table()) {
        list.add_absolute(base, is_denial(access));
        continue;
      }
      for (const auto& [inner, inner_access] : *access.as_table())
        list.add_absolute(base / inner.str(), is_denial(inner_access));
    }
  }
}

// `configs` has the one that prevails last. A profile's entries prevail over those of the one it extends.
void add_profile(std::span<const TomlText> configs, const std::string& name, Folders folders, List& list,
                 int depth = 0) {
  constexpr int depth_limit = 8;
  for (const TomlText& config : configs) {
    const auto profile = config.find({"permissions", name});
    if (const auto parent = profile["extends"].value<std::string>(); parent && depth < depth_limit)
      add_profile(configs, *parent, folders, list, depth + 1);
    if (const auto* entries = profile["filesystem"].as_table()) add_entries(*entries, folders, list);
  }
}

void read_requirements(ReadRules& rules) {
  const auto requirements = TomlText::read(fs::path(k_managed_folder) / "requirements.toml");
  const auto* paths =
      requirements ? requirements->find({"permissions", "filesystem", "deny_read"}).as_array() : nullptr;
  if (paths == nullptr) return;
  List list(false);
  for (const toml::node& path : *paths)
    list.add_absolute(k_managed_folder / util::expand_home(path.value_or(std::string())), true);
  rules.add(std::move(list));
}

std::string snake_case(std::string_view name) {
  std::string spaced;
  for (const char letter : name) {
    if (letter >= 'A' && letter <= 'Z' && !spaced.empty()) spaced += '_';
    spaced += letter;
  }
  return util::ascii_lower(spaced);
}

// What Codex stores when a person trusts a hook: a hash of the entry with defaults filled in and keys sorted.
// bellek only compares it, because trusting is for the person to do.
std::string trust_hash(const InstalledHook& hook, const JsonText& settings) {
  const util::JsonNode& written = *settings.find(hook.path());
  JsonValue::Members handler{{"async", written.text_of("async") == "true"},
                             {"command", written.text_of("command")}};
  if (written.member("statusMessage") != nullptr)
    handler.emplace_back("statusMessage", written.text_of("statusMessage"));
  handler.emplace_back("timeout",
                       JsonValue::number(written.text_of("timeout")).value_or(k_default_timeout_seconds));
  handler.emplace_back("type", "command");
  JsonValue::Members identity{{"event_name", snake_case(hook.event)},
                              {"hooks", JsonValue::array(std::array{JsonValue::object(handler)})}};
  if (!hook.matcher.empty()) identity.emplace_back("matcher", hook.matcher);
  return "sha256:" + util::sha256(JsonValue::object(identity).text());
}

// Codex keeps its hooks in JSON, and its MCP servers and all else in config.toml.
//
// No rules for commands are written. Reading commands need no approval inside Codex's sandbox, and a rule
// that allowed them would run them outside it.
class Settings final : public ClaudeStyleInstaller {
 public:
  Settings()
      : ClaudeStyleInstaller({
            .title = k_title,
            .project_folder = k_project_folder,
            .settings_file = "hooks.json",
            .hooks = {k_name, hooks().events(), k_hook_timeout_seconds},
            .project_note =
                "Codex loads a project's hooks and MCP servers only in a folder that you have trusted.",
            .new_hooks_note =
                "Codex skips hooks until you review them: start codex and trust bellek's when it "
                "asks, or under /hooks.",
        }) {}

  fs::path user_folder() const override {
    const auto chosen = util::environment(k_folder_variable);
    return chosen ? util::resolved(*chosen) : util::home_directory() / k_project_folder;
  }
  std::string_view folder_variable() const override { return k_folder_variable; }

  // The override hides AGENTS.md, but is often one person's own and not in git.
  Instructions instructions(const fs::path& project_root) const override {
    const fs::path overriding = "AGENTS.override.md";
    const bool has_override = util::exists(project_root / overriding);
    Instructions read;
    if (!has_override || util::exists(project_root / k_shared_instructions))
      read.files.emplace_back(k_shared_instructions);
    if (has_override) read.files.push_back(overriding);
    return read;
  }

  void add_project_folders(ProjectFolders& folders) const override {
    folders.prompts.insert(folders.prompts.end(), {".agents/skills/", ".codex/skills/"});
  }

  // The denied paths of the default permission profile count, and so does the managed deny_read.
  void read_denials(Folders folders, ReadRules& rules) const override {
    read_requirements(rules);
    std::vector<fs::path> homes{k_managed_folder, user_folder()};
    for (const fs::path& folder : folders) homes.push_back(folder / k_project_folder);
    std::vector<TomlText> configs;
    for (const fs::path& home : homes) {
      if (!mentions(home / "config.toml", "permissions")) continue;
      if (auto config = TomlText::read(home / "config.toml")) configs.push_back(std::move(*config));
    }
    // Every profile that a file chooses counts, since Codex may not trust the project that chooses the last.
    for (const TomlText& config : configs) {
      const auto name = config.find({"default_permissions"}).value<std::string>();
      if (!name) continue;
      List list(true);
      for (const fs::path& folder : folders) list.add_absolute(folder, false);
      add_profile(configs, *name, folders, list);
      rules.add(std::move(list));
    }
  }

 protected:
  fs::path server_file(Scope scope, const fs::path& project_root) const override {
    return settings_folder(scope, project_root) / "config.toml";
  }

  // Codex gives a server little more than HOME and PATH, and the variables that its entry names.
  JsonValue::Members server_entry(const std::string& program,
                                  const OwnOperations& /*operations*/) const override {
    std::vector<std::string> variables{"BELLEK_MODEL_DIR", "BELLEK_NO_INDEX", "XDG_CACHE_HOME",
                                       "XDG_CONFIG_HOME",  "XDG_DATA_HOME",   "XDG_STATE_HOME"};
    for (const Client* client : all_clients()) {
      if (const auto name = client->installer().folder_variable(); !name.empty())
        variables.emplace_back(name);
    }
    return {{"command", program},
            {"args", server_arguments()},
            {"env_vars", JsonValue::strings(variables)},
            {"default_tools_approval_mode", "approve"}};
  }

  Result<std::optional<Server>> find_server(const fs::path& file) const override {
    return server_in(TRY(TomlText::read(file)));
  }

  Result<> plan_server(SetupPlan& plan, const fs::path& file,
                       const std::optional<std::string>& program) const override {
    TomlText config = TRY(TomlText::read(file));
    const SetupPlan::FileAsRead target{file, config.text()};
    const std::optional<Server> old = server_in(config);
    std::string change = server_change(old ? std::optional(old->program) : std::nullopt, program);
    if (change.empty()) return {};

    const std::string was_empty = "empty " + file.filename().string();
    if (util::exists(file) && config.text().empty()) plan.keep(was_empty);
    if (!program) {
      TRY(config.erase_table(server_path()));
    } else if (old) {
      TRY(config.replace(server_path(), "command", *program));
    } else {
      TRY(config.append_table(server_path(), server_entry(*program, plan.options().operations)));
    }
    if (config.text().empty() && !plan.is_kept(was_empty) && plan.remove_emptied(target, {change})) return {};
    plan.write(target, config.text(), {std::move(change)});
    return {};
  }

  std::optional<fs::path> shared_skills_home() const override { return util::home_directory(); }

  std::optional<Binding> find_obstacle(const HookedSettings& installed) const override {
    const fs::path file = server_file(Scope::user, {});
    const auto config = TomlText::read(file);
    if (!config) return Binding{Binding::State::unreadable, file, config.error().message, "mend the file"};
    if (!config->find({"features", "hooks"}).value_or(true))
      return Binding{Binding::State::disabled, file, "the hooks feature is off",
                     "codex features enable hooks"};
    for (const InstalledHook& hook : installed.hooks) {
      const std::string key = fmt::format("{}:{}:{}:{}", installed.file.string(), snake_case(hook.event),
                                          hook.group, hook.handler);
      const auto state = config->find({"hooks", "state"})[key];
      if (!state["enabled"].value_or(true)) {
        return Binding{Binding::State::disabled, file, fmt::format("the {} hook is turned off", hook.event),
                       "turn it on under /hooks in codex"};
      }
      if (state["trusted_hash"].value_or(std::string()) != trust_hash(hook, *installed.settings)) {
        return Binding{Binding::State::awaiting_review, installed.file,
                       "Codex skips the hooks until you review them",
                       "start codex and trust bellek's hooks when it asks, or under /hooks"};
      }
    }
    return std::nullopt;
  }

 private:
  static std::optional<Server> server_in(const TomlText& config) {
    const auto entry = config.find(server_path());
    if (!entry) return std::nullopt;
    Server server{entry["command"].value_or(std::string())};
    if (const toml::array* arguments = entry["args"].as_array()) {
      for (const toml::node& word : *arguments) server.arguments.push_back(word.value_or(std::string()));
    }
    return server;
  }
};

}  // namespace

const ClaudeStyleInstaller& installer() {
  static const Settings one;
  return one;
}

}  // namespace bellek::clients::codex
