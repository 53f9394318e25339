#include <algorithm>
#include <array>

#include "clients/dialect.hpp"
#include "clients/json_text.hpp"
#include "util/environment.hpp"

namespace bellek::clients {
namespace {

constexpr auto k_events = std::to_array<HookEvent>({
    {EventKind::session_start, "SessionStart"},
    {EventKind::prompt, "BeforeAgent"},
    {EventKind::after_tool, "AfterTool", "read_file|run_shell_command"},
});

fs::path home() {
  return util::environment("GEMINI_CLI_HOME").value_or(util::home_directory());
}

fs::path user_folder() {
  return home() / ".gemini";
}

// Whether a setting is `text`, or a list that holds it.
bool holds(const std::optional<Setting>& setting, std::string_view text) {
  return setting &&
         (setting->value.text == text || std::ranges::count(setting->value.items, text, &JsonNode::text) > 0);
}

std::vector<fs::path> project_instructions(const fs::path& project_root) {
  const auto chosen = find_setting(settings_files(k_gemini, project_root), {"context", "fileName"});
  const bool shares =
      holds(chosen, k_shared_instructions) && !util::exists(project_root / k_gemini.instruction_file);
  return {shares ? k_shared_instructions : k_gemini.instruction_file};
}

// A pattern for `text` as it appears inside a JSON string, which is what a policy is matched against.
std::string literal_pattern(const std::string& text) {
  constexpr std::string_view special = R"(\.+*?()|[]{}^$)";
  const std::string quoted = to_text(text);
  std::string pattern;
  for (const char c : quoted.substr(1, quoted.size() - 2)) {
    if (special.find(c) != std::string_view::npos) pattern += '\\';
    pattern += c;
  }
  return pattern;
}

// A JSON string is a TOML string too. The priority is the lowest, so the person's own rules prevail.
std::string allow_rule(std::string_view tool, std::string_view condition, const std::string& value) {
  return fmt::format("\n[[rule]]\ntoolName = \"{}\"\n{} = {}\ndecision = \"allow\"\npriority = 0\n", tool,
                     condition, to_text(value));
}

// Not tools.allowed in the settings: naming one shell command there denies all the others.
std::string policy(const Grants& grants) {
  std::string rules;
  for (const auto& [words, takes_arguments] : grants.commands) {
    rules += takes_arguments ? allow_rule(k_gemini.shell_tool, "commandPrefix", words)
                             : allow_rule(k_gemini.shell_tool, "commandRegex", literal_pattern(words) + '"');
  }
  for (const std::string& skill : grants.skills) {
    rules += allow_rule("activate_skill", "argsPattern", fmt::format(R"("name":"{}")", skill));
  }
  return rules;
}

std::optional<Binding> find_obstacle(const Installation& installed) {
  for (const fs::path& file : settings_files(k_gemini, installed.project_root)) {
    if (holds(find_setting({file}, {"hooksConfig", "disabled"}), k_gemini.hook_name)) {
      return Binding{Binding::State::disabled, file, "hooksConfig.disabled names bellek",
                     "/hooks enable bellek, in gemini"};
    }
  }
  const auto enabled =
      find_setting(settings_files(k_gemini, installed.project_root), {"hooksConfig", "enabled"});
  if (!holds(enabled, "false")) return std::nullopt;
  return Binding{Binding::State::disabled, enabled->file, "hooksConfig.enabled is false",
                 "set it to true in " + enabled->file.string()};
}

}  // namespace

constexpr Dialect k_gemini{
    .name = "gemini",
    .title = "Gemini CLI",
    .instruction_file = "GEMINI.md",
    .project_instructions = project_instructions,
    .expands_imports = true,
    .events = k_events,
    .read_tool = "read_file",
    .shell_tool = "run_shell_command",
    .shell_folder_field = "dir_path",
    // The answer that Gemini CLI makes up to follow its summary. The $patch and $set records that
    // come with it are also written on resume. No message can forge this: its quotes would be escaped.
    .compaction_record =
        R"("type":"gemini","content":[{"text":"Got it. Thanks for the additional context!"}])",
    .user_folder = user_folder,
    .project_folder = ".gemini",
    .settings_file = "settings.json",
    .settings_syntax = {.comments = true},
    .hook_timeout = k_hook_timeout_seconds * 1000,
    .hook_name = "bellek",
    .shared_skills_home = home,
    .policy_file = "policies/bellek.toml",
    .policy = policy,
    .project_note =
        "Gemini CLI takes no permissions from a project, so it asks before a consult; the user "
        "scope allows them.",
    .find_obstacle = find_obstacle,
};

}  // namespace bellek::clients
