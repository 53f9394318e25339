#include <algorithm>
#include <array>

#include "clients/act_sink.hpp"
#include "clients/hook_entries.hpp"
#include "clients/launcher.hpp"
#include "clients/read_rules.hpp"
#include "clients/rewinds.hpp"
#include "clients/server.hpp"
#include "clients/todos.hpp"
#include "clients/toml_text.hpp"
#include "util/environment.hpp"
#include "util/hash.hpp"
#include "util/text.hpp"

namespace bellek::clients {
namespace {

using State = Binding::State;

constexpr auto k_events = std::to_array<HookEvent>({
    {EventKind::session_start, "SessionStart"},
    {EventKind::session_start, "SessionStart", "compact", 2},
    {EventKind::session_start, "SessionStart", "compact", 3},
    {EventKind::prompt, "UserPromptSubmit"},
    {EventKind::after_tool, "PostToolUse", "Bash|apply_patch|update_plan|mcp__bellek__plan"},
    // A patch in the shell fires as apply_patch too.
    {EventKind::before_tool, "PreToolUse", "apply_patch|mcp__bellek__plan|mcp__bellek__goal"},
    {EventKind::stop, "Stop"},
    {EventKind::subagent_start, "SubagentStart"},
    {EventKind::subagent_stop, "SubagentStop"},
});

constexpr int k_default_timeout_seconds = 600;

fs::path user_folder() {
  const auto chosen = util::environment("CODEX_HOME");
  return chosen ? util::resolved(*chosen) : util::home_directory() / ".codex";
}

// The override hides AGENTS.md, but is often one person's own and not in git.
std::vector<fs::path> project_instructions(const fs::path& project_root) {
  const fs::path override = "AGENTS.override.md";
  if (!util::exists(project_root / override)) return {k_shared_instructions};
  if (!util::exists(project_root / k_shared_instructions)) return {override};
  return {k_shared_instructions, override};
}

// A shell command fires its event even if the patch in it failed.
bool has_edited(Record::Value response) {
  return util::contains(response.text(), "Success. Updated the following files");
}

std::optional<TodoUpdate> read_todos(Record::Value call) {
  if (!call["tool_name"].is("update_plan")) return std::nullopt;
  return whole_todo_list(call["tool_input"]["plan"], "step");
}

// Its hooks get no variable that tells, and a transcript says only how the conversation began.
bool runs_headless(const Event& /*event*/) {
  const std::vector<std::string> words = launcher_arguments();
  if (words.size() < 2 || !fs::path(words[0]).filename().string().starts_with("codex")) return false;
  return words[1] == "e" || words[1] == "review" || std::ranges::count(words, "exec") > 0;
}

bool runs_this_shell() {
  constexpr std::array names{"CODEX_SESSION_ID", "CODEX_THREAD_ID", "CODEX_CI", "CODEX_SANDBOX",
                             "CODEX_SANDBOX_NETWORK_DISABLED"};
  return std::ranges::any_of(names, [](const char* name) { return util::environment(name).has_value(); });
}

fs::path find_start() {
  const auto session = util::environment(k_codex.session_variable);
  return session ? folder_of_transcript(k_codex, find_transcript(k_codex, *session + ".jsonl")) : "";
}

// A subagent has a thread of its own in its parent's session.
bool runs_subagents_shell() {
  const auto session = util::environment(k_codex.session_variable);
  const auto thread = util::environment("CODEX_THREAD_ID");
  return session && thread && session != thread;
}

// Not from response_item records: those also hold summaries, and a subagent's copy of its parent.
std::string agent_text(Record::Value record) {
  if (!record["type"].is("event_msg")) return {};
  const Record::Value payload = record["payload"];
  if (payload["type"].is("agent_message")) return payload["message"].text();  // as in version 0.140
  if (!payload["type"].is("item_completed") || !payload["item"]["type"].is("AgentMessage")) return {};
  return join_texts(payload["item"]["content"], [](Record::Value part) { return part["type"].is("Text"); });
}

bool is_message(Record::Value payload) {
  return payload["item"]["type"].is("UserMessage") || payload["item"]["type"].is("AgentMessage");
}

Verdict tells_interrupt(Record::Value record) {
  const Record::Value payload = record["payload"];
  if (payload["type"].is("turn_aborted")) return payload["reason"].is("interrupted");
  return is_message(payload) ? Verdict(false) : std::nullopt;
}

// Only this turn counts: clearing a goal leaves no event, so an earlier one may be out of date.
Verdict tells_own_goal(Record::Value record) {
  const Record::Value payload = record["payload"];
  if (payload["type"].is("thread_goal_updated")) return payload["goal"]["status"].is("active");
  if (payload["type"].is("task_started")) return payload["turn_attribution"]["turn_trigger"].is("goal");
  return std::nullopt;
}

Verdict tells_turn_under_way(Record::Value record) {
  const Record::Value payload = record["payload"];
  if (payload["type"].is("task_started")) return false;
  return is_message(payload) || payload["type"].text().ends_with("_call_output") ? Verdict(true)
                                                                                 : std::nullopt;
}

// After a compaction between turns the event comes with the next prompt, which a halt would swallow.
bool halts_here(const Event& event) {
  return event.compacted && latest_verdict(event.transcript, tells_turn_under_way);
}

std::optional<Origin> origin(Record::Value record, const fs::path& /*transcript*/) {
  if (!record["type"].is("session_meta")) return std::nullopt;
  const Record::Value payload = record["payload"];
  const std::string session = payload["session_id"].text();
  return Origin{session.empty() ? payload["id"].text() : session, payload["cwd"].text()};
}

std::vector<fs::path> transcript_folders(std::span<const fs::path> /*roots*/) {
  return {user_folder() / "archived_sessions", user_folder() / "sessions"};
}

fs::path config_file(Scope scope, const fs::path& project_root) {
  return settings_folder(k_codex, scope, project_root) / "config.toml";
}

// Codex gives a server little more than HOME and PATH, and the variables that its entry names.
Json server_entry(const std::string& program, const OwnOperations& /*operations*/) {
  return {{"command", program},
          {"args", Json::array({k_server_command})},
          {"env_vars",
           {"BELLEK_MODEL_DIR", "BELLEK_NO_INDEX", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME",
            "XDG_STATE_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME"}},
          {"default_tools_approval_mode", "approve"}};
}

std::string snake_case(std::string_view name) {
  std::string spaced;
  for (const char letter : name) {
    if (letter >= 'A' && letter <= 'Z' && !spaced.empty()) spaced += '_';
    spaced += letter;
  }
  return util::ascii_lower(spaced);
}

// What Codex stores when a person trusts a hook: a hash of the entry with defaults filled in and
// keys sorted. It is only ever compared here; trusting is the person's act.
std::string trust_hash(const InstalledHook& hook, const JsonText& settings) {
  const util::JsonNode& written = *settings.find(handler_path(hook));
  const Json timeout = Json::parse(written.text_of("timeout"), nullptr, false);
  Json handler = {{"async", written.text_of("async") == "true"}, {"command", written.text_of("command")}};
  if (written.member("statusMessage") != nullptr) handler["statusMessage"] = written.text_of("statusMessage");
  handler["timeout"] = timeout.is_number() ? timeout : Json(k_default_timeout_seconds);
  handler["type"] = "command";
  Json identity = {{"event_name", snake_case(hook.event)}, {"hooks", Json::array({handler})}};
  if (!hook.matcher.empty()) identity["matcher"] = hook.matcher;
  return "sha256:" + util::sha256(to_text(identity));
}

std::optional<Binding> find_obstacle(const Installation& installed) {
  const fs::path file = config_file(Scope::user, {});
  const auto config = TomlText::read(file);
  if (!config) return Binding{State::unreadable, file, config.error().message, "mend the file"};
  if (!config->find({"features", "hooks"}).value_or(true)) {
    return Binding{State::disabled, file, "the hooks feature is off", "codex features enable hooks"};
  }
  for (const InstalledHook& hook : installed.hooks) {
    const std::string key =
        fmt::format("{}:{}:{}:{}", installed.file.string(), snake_case(hook.event), hook.group, hook.handler);
    const auto state = config->find({"hooks", "state"})[key];
    if (!state["enabled"].value_or(true)) {
      return Binding{State::disabled, file, fmt::format("the {} hook is turned off", hook.event),
                     "turn it on under /hooks in codex"};
    }
    if (state["trusted_hash"].value_or(std::string()) != trust_hash(hook, *installed.settings)) {
      return Binding{State::awaiting_review, installed.file, "Codex skips the hooks until you review them",
                     "start codex and trust bellek's hooks when it asks, or under /hooks"};
    }
  }
  return std::nullopt;
}

}  // namespace

// No rules for commands are written. Reading commands need no approval inside Codex's sandbox, and a rule
// that allowed them would run them outside it.
constexpr Dialect k_codex{
    .name = "codex",
    .title = "Codex",
    .instruction_file = k_shared_instructions,
    .project_instructions = project_instructions,
    .events = k_events,
    .patch_tool = "apply_patch",
    .shell_tool = "Bash",
    .answer_field = "last_assistant_message",
    .has_edited = has_edited,
    .read_todos = read_todos,
    .takes_context_before_tool = true,
    .can_halt = halts_here,
    .is_headless = runs_headless,
    .runs_this_shell = runs_this_shell,
    .session_variable = "CODEX_SESSION_ID",
    .start_of_shell = find_start,
    .runs_subagents_shell = runs_subagents_shell,
    .read_acts = read_codex_record,
    .find_abandoned = find_abandoned_in_codex,
    .keeps_messages = true,
    .agent_text = agent_text,
    .tells_interrupt = tells_interrupt,
    .tells_own_goal = tells_own_goal,
    .origin = origin,
    .transcript_folders = transcript_folders,
    .user_folder = user_folder,
    .project_folder = ".codex",
    .settings_file = "hooks.json",
    .hook_timeout = k_hook_timeout_seconds,
    .shared_skills_home = util::home_directory,
    .read_denials = read_codex_denials,
    .server_file = config_file,
    .server_entry = server_entry,
    .project_note = "Codex loads a project's hooks and MCP servers only in a folder that you have trusted.",
    .new_hooks_note =
        "Codex skips hooks until you review them: start codex and trust bellek's when it "
        "asks, or under /hooks.",
    .find_obstacle = find_obstacle,
};

}  // namespace bellek::clients
