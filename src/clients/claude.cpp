#include <array>

#include "clients/dialect.hpp"
#include "clients/json_text.hpp"
#include "util/environment.hpp"

namespace bellek::clients {
namespace {

constexpr auto k_events = std::to_array<HookEvent>({
    {EventKind::session_start, "SessionStart"},
    {EventKind::prompt, "UserPromptSubmit"},
    {EventKind::after_tool, "PostToolUse", "Read|Bash"},
});

fs::path user_folder() {
  return util::environment("CLAUDE_CONFIG_DIR").value_or(util::home_directory() / ".claude");
}

// Claude Code reads AGENTS.md only while it finds no file of its own, so creating one would hide that.
// Where one above the project hides it already, the personal file changes nothing for teammates.
std::vector<fs::path> project_instructions(const fs::path& project_root) {
  constexpr const char* personal = "CLAUDE.local.md";
  for (const char* name : {"CLAUDE.md", ".claude/CLAUDE.md", personal}) {
    if (util::exists(project_root / name)) return {name};
  }
  for (fs::path folder = project_root; folder.has_relative_path(); folder = folder.parent_path()) {
    if (util::exists(folder.parent_path() / "CLAUDE.md")) return {personal};
  }
  return {k_shared_instructions};
}

std::vector<std::string> allow_rules(const Grants& grants) {
  std::vector<std::string> rules;
  rules.reserve(grants.commands.size() + grants.skills.size());
  for (const auto& [words, takes_arguments] : grants.commands) {
    rules.push_back(fmt::format("Bash({}{})", words, takes_arguments ? ":*" : ""));
  }
  for (const std::string& skill : grants.skills) rules.push_back(fmt::format("Skill({})", skill));
  return rules;
}

std::optional<Binding> find_obstacle(const Installation& installed) {
  std::vector<fs::path> files = settings_files(k_claude, installed.project_root);
  if (!installed.project_root.empty()) {
    files.insert(files.begin(), installed.project_root / ".claude/settings.local.json");
  }
  const auto setting = find_setting(files, {"disableAllHooks"});
  if (!setting || setting->value.text != "true") return std::nullopt;
  return Binding{Binding::State::disabled, setting->file, "disableAllHooks is on",
                 "remove disableAllHooks from " + setting->file.string()};
}

}  // namespace

constexpr Dialect k_claude{
    .name = "claude",
    .title = "Claude Code",
    .instruction_file = "CLAUDE.md",
    .project_instructions = project_instructions,
    .expands_imports = true,
    .events = k_events,
    .read_tool = "Read",
    .shell_tool = "Bash",
    .user_folder = user_folder,
    .project_folder = ".claude",
    .settings_file = "settings.json",
    .settings_syntax = {.byte_order_mark = true},
    .hook_timeout = k_hook_timeout_seconds,
    .allow_rules = allow_rules,
    .project_note =
        "Claude Code ignores a project's settings.json when it is started in a subfolder; the "
        "user scope works from anywhere.",
    .find_obstacle = find_obstacle,
};

}  // namespace bellek::clients
