#include "clients/claude.hpp"

#include <algorithm>
#include <array>

#include "clients/act_sink.hpp"
#include "clients/prompt.hpp"
#include "clients/read_rules.hpp"
#include "clients/rewinds.hpp"
#include "clients/server.hpp"
#include "clients/todos.hpp"
#include "util/environment.hpp"
#include "util/text.hpp"

namespace bellek::clients {
namespace {

constexpr auto k_events = std::to_array<HookEvent>({
    {EventKind::session_start, "SessionStart"},
    {EventKind::session_start, "SessionStart", "compact", 2},
    {EventKind::session_start, "SessionStart", "compact", 3},
    {EventKind::prompt, "UserPromptSubmit"},
    {EventKind::after_tool, "PostToolUse",
     "Read|Bash|Edit|Write|MultiEdit|NotebookEdit|TodoWrite|TaskCreate|TaskUpdate|ExitPlanMode|"
     "mcp__bellek__plan|mcp__plugin_bellek_bellek__plan"},
    {EventKind::before_tool, "PreToolUse",
     "^(Edit|Write|MultiEdit|NotebookEdit|Bash|CronCreate|ScheduleWakeup|mcp__(plugin_bellek_)?bellek__.*)$"},
    {EventKind::stop, "Stop"},
    {EventKind::subagent_start, "SubagentStart"},
    {EventKind::subagent_stop, "SubagentStop"},
});

constexpr auto k_edit_tools = std::to_array<EditTool>({
    {"Edit", "file_path"},
    {"Write", "file_path"},
    {"MultiEdit", "file_path"},
    {"NotebookEdit", "notebook_path"},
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

// The tools for tasks change one at a time, and report an unknown id in a response like any other.
std::optional<TodoUpdate> read_todos(Record::Value call) {
  const Record::Value tool = call["tool_name"];
  const Record::Value input = call["tool_input"];
  const Record::Value response = call["tool_response"];
  if (tool.is("TodoWrite")) return whole_todo_list(input["todos"], "content");
  if (tool.is("ExitPlanMode")) return steps_of_plan(response["plan"].text());
  TodoUpdate::Item task;
  if (tool.is("TaskCreate")) {
    task = {response["task"]["id"].text(), input["subject"].text(), TodoUpdate::Status::pending};
  } else if (tool.is("TaskUpdate") && response["success"].is_true()) {
    task = {input["taskId"].text(), input["subject"].text(), todo_status(input["status"])};
  }
  return task.id.empty() ? std::nullopt : std::optional(TodoUpdate{.items = {task}});
}

// A prompt that outlives its conversation is listed in a file, and in no payload.
void add_lasting_prompts(const fs::path& folder, std::vector<ScheduledPrompt>& prompts) {
  std::string json = util::read_file(folder / k_claude.project_folder / "scheduled_tasks.json").value_or("");
  const auto file = json.empty() ? fail(Fault::missing, "") : Record::parse(json);
  if (!file) return;
  for (const Record::Value task : file->root()["tasks"].items())
    prompts.push_back({key_of_prompt(task["prompt"].text())});
}

std::vector<ScheduledPrompt> read_scheduled(Record::Value payload, const Event& event) {
  std::vector<ScheduledPrompt> prompts;
  if (event.kind == EventKind::before_tool || event.kind == EventKind::after_tool) {
    const Record::Value prompt = payload["tool_input"]["prompt"];
    if (event.kind == EventKind::before_tool && is_scheduling_tool(payload["tool_name"]) && prompt.exists())
      prompts.push_back({key_of_prompt(prompt.text())});
    return prompts;
  }
  for (const Record::Value cron : payload["session_crons"].items())
    prompts.push_back({key_of_prompt(cron["prompt"].text()), cron["next_fire_at"].large_integer() / 1000});
  const fs::path start = util::environment(k_claude.start_folder_variable).value_or(event.cwd);
  add_lasting_prompts(start, prompts);
  if (start != event.cwd) add_lasting_prompts(event.cwd, prompts);
  return prompts;
}

// The variables count only if they are this conversation's, and not those of one that runs a test.
bool runs_headless(const Event& event) {
  if (util::environment(k_claude.session_variable) != event.session) return false;
  const auto attended = util::environment("CLAUDE_CODE_SESSION_ATTENDED");
  return attended ? attended == "0" : util::environment("CLAUDE_CODE_ENTRYPOINT") == "sdk-cli";
}

// The editor extensions set CLAUDECODE in the person's own terminals too, beside their port.
bool runs_this_shell() {
  return util::environment(k_claude.session_variable) || util::environment("CLAUDE_CODE_CHILD_SESSION") ||
         (util::environment("CLAUDECODE") && !util::environment("CLAUDE_CODE_SSE_PORT"));
}

std::string agent_text(Record::Value record) {
  if (!record["type"].is("assistant")) return {};
  const bool is_made_up =
      record["message"]["model"].is("<synthetic>") || record["isApiErrorMessage"].is_true();
  const bool is_summary =
      record["isCompactSummary"].is_true() || record["agentId"].text().starts_with("acompact");
  if (is_made_up || is_summary) return {};
  return join_texts(record["message"]["content"], [](Record::Value part) { return part["type"].is("text"); });
}

// What a person does in between without the model, such as /model, does not undo an interrupt.
Verdict tells_interrupt(Record::Value record) {
  const Record::Value message = record["message"];
  if (record["type"].is("assistant") && !message["model"].is("<synthetic>")) return false;
  if (!record["type"].is("user")) return std::nullopt;
  if (record["origin"]["kind"].is("human")) return false;
  const std::string text =
      join_texts(message["content"], [](Record::Value part) { return part["type"].is("text"); });
  return text.starts_with("[Request interrupted by user") ? Verdict(true) : std::nullopt;
}

// An open /goal is stated again after a compaction, and runs at each stop as a hook that has a prompt.
Verdict tells_own_goal(Record::Value record) {
  if (record["attachment"]["type"].is("goal_status")) return !record["attachment"]["met"].is_true();
  if (record["subtype"].is("compact_boundary")) return false;
  if (!record["subtype"].is("stop_hook_summary")) return std::nullopt;
  const auto has_prompt = [](Record::Value hook) { return !hook["promptText"].text().empty(); };
  return std::ranges::any_of(record["hookInfos"].items(), has_prompt) ? std::nullopt : Verdict(false);
}

std::optional<Origin> origin(Record::Value record, const fs::path& /*transcript*/) {
  Origin named{record["sessionId"].text(), record["cwd"].text()};
  return named.cwd.empty() ? std::nullopt : std::optional(std::move(named));
}

std::vector<fs::path> transcript_folders(std::span<const fs::path> roots) {
  std::vector<std::string> slugs;
  for (const fs::path& root : roots) {
    slugs.insert(slugs.end(), {claude_slug(root.string()), claude_slug(util::resolved(root).string())});
  }
  std::vector<fs::path> folders = util::list_folder(user_folder() / "projects");
  std::erase_if(folders, [&](const fs::path& folder) {
    const auto begins_name = [&](const std::string& start) {
      return folder.filename().string().starts_with(start);
    };
    return !slugs.empty() && std::ranges::none_of(slugs, begins_name);
  });
  return folders;
}

fs::path find_start() {
  if (const auto folder = util::environment(k_claude.start_folder_variable)) return *folder;
  const std::string name = util::environment(k_claude.session_variable).value_or("") + ".jsonl";
  for (const fs::path& folder : transcript_folders({})) {
    if (util::exists(folder / name)) return folder_of_transcript(k_claude, folder / name);
  }
  return {};
}

std::vector<std::string> allow_rules(const Grants& grants) {
  std::vector<std::string> rules;
  rules.reserve(grants.commands.size() + grants.skills.size() + 1);
  for (const auto& [words, takes_arguments] : grants.commands) {
    rules.push_back(fmt::format("Bash({}{})", words, takes_arguments ? ":*" : ""));
  }
  for (const std::string& skill : grants.skills) rules.push_back(fmt::format("Skill({})", skill));
  if (grants.server) rules.push_back(fmt::format("mcp__{}", k_server_name));
  return rules;
}

fs::path server_file(Scope scope, const fs::path& project_root) {
  if (scope == Scope::project) return project_root / ".mcp.json";
  return fs::path(util::environment("CLAUDE_CONFIG_DIR").value_or(util::home_directory())) / ".claude.json";
}

Json server_entry(const std::string& program, const OwnOperations& /*operations*/) {
  return {{"type", "stdio"}, {"command", program}, {"args", Json::array({k_server_command})}};
}

std::optional<Binding> find_obstacle(const Installation& installed) {
  const auto setting = find_setting(settings_files(k_claude, installed.project_root), {"disableAllHooks"});
  if (!setting || setting->value.text != "true") return std::nullopt;
  return Binding{Binding::State::disabled, setting->file, "disableAllHooks is on",
                 "remove disableAllHooks from " + setting->file.string()};
}

}  // namespace

bool is_scheduling_tool(Record::Value name) {
  return name.is("CronCreate") || name.is("ScheduleWakeup");
}

std::string claude_slug(std::string_view path) {
  std::string name;
  while (!path.empty()) {
    const auto [value, size] = util::decode(path);
    const bool is_kept = value < 0x80 && std::isalnum(path[0]) != 0;
    name.append(value > 0xFFFF ? 2 : 1, is_kept ? path[0] : '-');
    path.remove_prefix(size);
  }
  return name.substr(0, k_longest_slug);
}

constexpr Dialect k_claude{
    .name = "claude",
    .title = "Claude Code",
    .instruction_file = "CLAUDE.md",
    .project_instructions = project_instructions,
    .expands_imports = true,
    .events = k_events,
    .read_tool = "Read",
    .edit_tools = k_edit_tools,
    .shell_tool = "Bash",
    .answer_field = "last_assistant_message",
    .read_todos = read_todos,
    .read_scheduled = read_scheduled,
    .takes_context_before_tool = true,
    .goes_on_by_context = true,
    .is_headless = runs_headless,
    .runs_this_shell = runs_this_shell,
    .session_variable = "CLAUDE_CODE_SESSION_ID",
    .start_folder_variable = "CLAUDE_PROJECT_DIR",
    .start_of_shell = find_start,
    .read_acts = read_claude_record,
    .find_abandoned = find_abandoned_in_claude,
    .agent_text = agent_text,
    .tells_interrupt = tells_interrupt,
    .tells_own_goal = tells_own_goal,
    .origin = origin,
    .transcript_folders = transcript_folders,
    .user_folder = user_folder,
    .project_folder = ".claude",
    .settings_file = "settings.json",
    .local_settings_file = "settings.local.json",
    .settings_syntax = {.byte_order_mark = true},
    .hook_timeout = k_hook_timeout_seconds,
    .allow_rules = allow_rules,
    .read_denials = read_claude_denials,
    .added_folders_setting = "permissions.additionalDirectories",
    .server_file = server_file,
    .server_entry = server_entry,
    .call_id_key = "claudecode/toolUseId",
    .approved_servers = "enabledMcpjsonServers",
    .project_note =
        "Claude Code ignores a project's settings.json when it is started in a subfolder; the "
        "user scope works from anywhere.",
    .find_obstacle = find_obstacle,
};

}  // namespace bellek::clients
