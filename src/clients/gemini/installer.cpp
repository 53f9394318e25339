#include <algorithm>
#include <set>

#include "clients/gemini/gemini.hpp"
#include "clients/shared/toml_text.hpp"
#include "util/environment.hpp"
#include "util/paths.hpp"
#include "util/pattern.hpp"
#include "util/text.hpp"

namespace bellek::clients::gemini {
namespace {

using Folders = std::span<const fs::path>;
using List = ReadRules::List;

constexpr const char* k_home_variable = "GEMINI_CLI_HOME";
constexpr const char* k_project_folder = ".gemini";
constexpr const char* k_settings = "settings.json";
constexpr const char* k_policy_file = "policies/bellek.toml";  // in the user's folder
constexpr std::string_view k_instruction_file = "GEMINI.md";
constexpr std::string_view k_hook_name = "bellek";
#ifdef __APPLE__
constexpr const char* k_managed_folder = "/Library/Application Support/GeminiCli";
#else
constexpr const char* k_managed_folder = "/etc/gemini-cli";
#endif

fs::path home() {
  return util::environment(k_home_variable).value_or(util::home_directory());
}

// Whether a setting is `text`, or a list that holds it.
bool holds(const std::optional<Setting>& setting, std::string_view text) {
  return setting && (setting->value.text == text ||
                     std::ranges::count(setting->value.items, text, &util::JsonNode::text) > 0);
}

// A pattern for `text` as it appears inside a JSON string, which is what a policy is matched against.
std::string literal_pattern(const std::string& text) {
  constexpr std::string_view special = R"(\.+*?()|[]{}^$)";
  const std::string quoted = JsonValue(text).text();
  std::string pattern;
  for (const char c : quoted.substr(1, quoted.size() - 2)) {
    if (special.find(c) != std::string_view::npos) pattern += '\\';
    pattern += c;
  }
  return pattern;
}

// The priority is the lowest, so the person's own rules prevail. Even so, any rule of the user's outranks
// the built-in ones that make plan mode read-only, so these name every mode but that.
constexpr std::string_view k_allow =
    "decision = \"allow\"\npriority = 0\nmodes = [\"default\", \"autoEdit\", \"yolo\"]";

// A JSON string is a TOML string too.
std::string rule(std::string_view tool, std::string_view condition, const std::string& value) {
  return fmt::format("\n[[rule]]\ntoolName = \"{}\"\n{} = {}\n{}\n", tool, condition, JsonValue(value).text(),
                     k_allow);
}

std::string command_rule(const AllowedCommand& command) {
  if (command.takes_arguments) return rule(k_tools.shell, "commandPrefix", command.words);
  return rule(k_tools.shell, "commandRegex", literal_pattern(command.words) + '"');
}

bool names_read_tool(const toml::node& name) {
  const auto* names = name.as_array();
  return names != nullptr ? std::ranges::any_of(*names, names_read_tool)
                          : name.value_or(std::string()) == k_tools.read;
}

// Denies the files that `source`, a regular expression, finds in the arguments of read_file as JSON. A call
// may name a file by its whole path, or from the project's folder.
void add_arguments_pattern(const std::string& source, Folders folders, ReadRules& rules) {
  try {
    rules.add([pattern = util::Pattern(source),
               bases = std::vector(folders.begin(), folders.end())](std::string_view path) {
      const auto matches = [&](std::string_view name) {
        return pattern.find(JsonValue::object({{"file_path", name}}).text()).has_value();
      };
      return matches(path) || std::ranges::any_of(bases, [&](const fs::path& folder) {
               return path.size() > folder.native().size() && util::is_under(path, folder.native()) &&
                      matches(path.substr(folder.native().size() + 1));
             });
    });
  } catch (const std::logic_error&) {
    return;  // the client rejects a faulty pattern too
  }
}

void read_policy(const fs::path& file, Folders folders, ReadRules& rules) {
  if (file.extension() != ".toml" || !mentions(file, k_tools.read)) return;
  const auto policy = TomlText::read(file);
  const auto* listed = policy ? policy->find({"rule"}).as_array() : nullptr;
  if (listed == nullptr) return;
  for (const toml::node& node : *listed) {
    const toml::node_view rule(node);
    const auto pattern = rule["argsPattern"].value<std::string>();
    if (pattern && rule["toolName"] && names_read_tool(*rule["toolName"].node()) &&
        rule["decision"].value_or(std::string()) != "allow")
      add_arguments_pattern(*pattern, folders, rules);
  }
}

std::set<fs::path> memory_folders(const std::set<fs::path>& roots) {
  const fs::path projects = installer().user_folder() / "tmp";
  std::set<fs::path> folders;
  for (const fs::path& root : roots) {
    const auto name =
        find_setting({installer().user_folder() / "projects.json"}, {"projects", root.string()});
    if (name) folders.insert(projects / name->value.text / "memory");
  }
  for (const fs::path& folder : util::list_folder(projects)) {
    const auto root = util::read_text(folder / ".project_root");
    if (root && roots.contains(util::resolved(util::trim(*root)))) folders.insert(folder / "memory");
  }
  return folders;
}

class Settings final : public ClaudeStyleInstaller {
 public:
  Settings()
      : ClaudeStyleInstaller({
            .title = k_title,
            .project_folder = k_project_folder,
            .settings_file = k_settings,
            .syntax = {.comments = true},
            .hooks = {k_name, hooks().events(), k_hook_timeout_seconds * 1000, k_hook_name},
            .project_note =
                "Gemini CLI takes no permissions from a project, so it asks before a consult; the user "
                "scope allows them.",
        }) {}

  fs::path user_folder() const override { return home() / k_project_folder; }
  std::string_view folder_variable() const override { return k_home_variable; }

  Instructions instructions(const fs::path& project_root) const override {
    const auto chosen = find_setting(settings_files(project_root), {"context", "fileName"});
    const bool shares =
        holds(chosen, k_shared_instructions) && !util::exists(project_root / k_instruction_file);
    return {.files = {shares ? k_shared_instructions : k_instruction_file}, .expands_imports = true};
  }

  void add_project_folders(ProjectFolders& folders) const override {
    folders.agents.emplace_back(".gemini/agents");
    folders.prompts.insert(folders.prompts.end(), {".gemini/skills/", ".gemini/agents/"});
  }

  // .geminiignore and the custom ignore files count, and so do the policies that refuse read_file some paths.
  void read_denials(Folders folders, ReadRules& rules) const override {
    for (const fs::path& folder : {fs::path(k_managed_folder), user_folder()}) {
      for (const fs::path& file : util::list_folder(folder / "policies")) read_policy(file, folders, rules);
    }
    std::vector<fs::path> files = settings_files(folders.front());
    files.insert(files.begin(), util::environment("GEMINI_CLI_SYSTEM_SETTINGS_PATH")
                                    .value_or(k_managed_folder / fs::path(k_settings)));
    std::erase_if(files, [](const fs::path& file) { return !mentions(file, "fileFiltering"); });
    std::vector<std::string> names;
    const auto respects = find_setting(files, {"context", "fileFiltering", "respectGeminiIgnore"});
    if (!respects || respects->value.text != "false") names.emplace_back(".geminiignore");
    for (const fs::path& file : files)
      std::ranges::move(strings_at(file, {"context", "fileFiltering", "customIgnoreFilePaths"}),
                        std::back_inserter(names));
    for (const fs::path& source : folders) {
      List list(false);
      for (const fs::path& base : folders) {
        for (const std::string& name : names) list.add_ignore_file(base, source / name);
      }
      rules.add(std::move(list));
    }
  }

  std::vector<fs::path> added_folders() const override {
    return folders_at(user_folder() / k_settings, {"context", "includeDirectories"});
  }

  void find_memories(const fs::path& project_root, const fs::path& main_root,
                     Memories& found) const override {
    for (const fs::path& folder : memory_folders({project_root, main_root}))
      found.add_folder(k_title, folder, k_instruction_file, project_root);
    // The user's own file has this section too, but there it is about all projects at once.
    const fs::path file = project_root / k_instruction_file;
    if (util::exists(file) && util::target_inside(file, project_root))
      found.files.push_back({k_title, file, true, "Gemini Added Memories"});
  }

 protected:
  fs::path server_file(Scope scope, const fs::path& project_root) const override {
    return settings_folder(scope, project_root) / k_settings;
  }

  // Unlike a policy, `trust` allows the tools in a project's scope too. Gemini CLI puts each tool in every
  // request with 290 bytes of its own, so those that its shell can do as well are left out.
  JsonValue::Members server_entry(const std::string& program,
                                  const OwnOperations& operations) const override {
    return {{"command", program},
            {"args", server_arguments()},
            {"trust", true},
            {"excludeTools", JsonValue::strings(operations.optional_tools)}};
  }

  // tools.allowed in the settings would not do: naming one shell command there denies all the others.
  void plan_permissions_file(SetupPlan& plan, const Permissions& wanted) const override {
    if (plan.options().scope != Scope::user) return;
    std::string policy = fmt::format("{}\n", k_own_mark);
    for (const AllowedCommand& command : wanted.commands) policy += command_rule(command);
    for (const std::string& skill : wanted.skills)
      policy += rule("activate_skill", "argsPattern", fmt::format(R"("name":"{}")", skill));
    plan.set_own_file(k_policy_file, plan.options().remove ? std::nullopt : std::optional(policy),
                      "the policy that allows bellek's skills and the agent's commands");
  }

  std::optional<fs::path> shared_skills_home() const override { return home(); }

  std::optional<Binding> find_obstacle(const HookedSettings& installed) const override {
    const fs::path policy_file = user_folder() / k_policy_file;
    if (is_own_file(policy_file) && !util::contains(util::read_text(policy_file).value_or(""), k_allow)) {
      return Binding{Binding::State::partly, policy_file,
                     "out of date: its policy allows commands in plan mode",
                     "bellek setup-hooks --client gemini"};
    }
    for (const fs::path& file : settings_files(installed.project_root)) {
      if (holds(find_setting({file}, {"hooksConfig", "disabled"}), k_hook_name)) {
        return Binding{Binding::State::disabled, file, "hooksConfig.disabled names bellek",
                       "/hooks enable bellek, in gemini"};
      }
    }
    const auto enabled = find_setting(settings_files(installed.project_root), {"hooksConfig", "enabled"});
    if (!holds(enabled, "false")) return std::nullopt;
    return Binding{Binding::State::disabled, enabled->file, "hooksConfig.enabled is false",
                   "set it to true in " + enabled->file.string()};
  }
};

}  // namespace

const ClaudeStyleInstaller& installer() {
  static const Settings one;
  return one;
}

}  // namespace bellek::clients::gemini
