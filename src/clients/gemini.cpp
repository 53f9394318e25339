#include <fcntl.h>

#include <algorithm>
#include <array>

#include "clients/act_sink.hpp"
#include "clients/launcher.hpp"
#include "clients/prompt.hpp"
#include "clients/read_rules.hpp"
#include "clients/rewinds.hpp"
#include "clients/server.hpp"
#include "clients/setup_plan.hpp"
#include "clients/todos.hpp"
#include "util/environment.hpp"
#include "util/text.hpp"

namespace bellek::clients {
namespace {

constexpr auto k_events = std::to_array<HookEvent>({
    {EventKind::session_start, "SessionStart"},
    {EventKind::prompt, "BeforeAgent"},
    {EventKind::after_tool, "AfterTool",
     "read_file|run_shell_command|replace|write_file|write_todos|exit_plan_mode|mcp_bellek_plan"},
    {EventKind::before_tool, "BeforeTool", "replace|write_file"},
    {EventKind::stop, "AfterAgent"},
});

constexpr auto k_edit_tools =
    std::to_array<EditTool>({{"replace", "file_path"}, {"write_file", "file_path"}});

constexpr double k_context_window = 1'048'576;  // tokens, for every Gemini model
constexpr double k_default_compression_threshold = 0.5;
constexpr std::uint64_t k_plan_limit = 100'000;  // bytes

fs::path home() {
  return util::environment("GEMINI_CLI_HOME").value_or(util::home_directory());
}

fs::path user_folder() {
  return home() / ".gemini";
}

// Whether a setting is `text`, or a list that holds it.
bool holds(const std::optional<Setting>& setting, std::string_view text) {
  return setting && (setting->value.text == text ||
                     std::ranges::count(setting->value.items, text, &util::JsonNode::text) > 0);
}

std::vector<fs::path> project_instructions(const fs::path& project_root) {
  const auto chosen = find_setting(settings_files(k_gemini, project_root), {"context", "fileName"});
  const bool shares =
      holds(chosen, k_shared_instructions) && !util::exists(project_root / k_gemini.instruction_file);
  return {shares ? k_shared_instructions : k_gemini.instruction_file};
}

bool has_succeeded(Record::Value response) {
  return response["error"]["message"].text().empty();
}

std::optional<TodoUpdate> steps_of_approved_plan(const std::string& outcome) {
  constexpr std::string_view approved = "Plan approved: ";
  if (!outcome.starts_with(approved)) return std::nullopt;
  const auto file = util::RegularFile::open(outcome.substr(approved.size()));
  return file ? steps_of_plan(file->read(0, std::min<size_t>(file->size, k_plan_limit))) : std::nullopt;
}

std::optional<TodoUpdate> read_todos(Record::Value call) {
  const Record::Value response = call["tool_response"];
  if (call["tool_name"].is("exit_plan_mode")) return steps_of_approved_plan(response["returnDisplay"].text());
  if (!call["tool_name"].is("write_todos") || !has_succeeded(response)) return std::nullopt;
  return whole_todo_list(call["tool_input"]["todos"], "description");
}

std::uint64_t full_context(const Event& event) {
  const auto setting = find_setting(settings_files(k_gemini, event.cwd), {"model", "compressionThreshold"});
  const double chosen = setting ? std::strtod(setting->value.text.c_str(), nullptr) : 0;
  const double share = chosen > 0 ? std::min(chosen, 1.0) : k_default_compression_threshold;
  return static_cast<std::uint64_t>(share * k_context_window);
}

bool halts_here(const Event& event) {
  return event.kind == EventKind::after_tool || (event.kind == EventKind::prompt && event.from_machine);
}

// With no terminal it is headless too, unless an editor drives it.
bool runs_headless(const Event& event) {
  if (util::environment("GEMINI_SESSION_ID") != event.session) return false;
  const std::vector<std::string> words = launcher_arguments();
  if (std::ranges::none_of(words, [](auto& word) { return util::contains(word, "gemini"); })) {
    return false;
  }
  const auto has_option = [&](std::string_view name) {
    return std::ranges::any_of(words, [&](auto& word) { return word.substr(0, word.find('=')) == name; });
  };
  if (has_option("--acp") || has_option("--experimental-acp")) return false;
  return has_option("-p") || has_option("--prompt") || !util::File::open("/dev/tty", O_RDONLY | O_NONBLOCK);
}

bool runs_this_shell() {
  return util::environment("GEMINI_CLI").has_value();
}

// Its shell is told neither the conversation nor the folder, but the client itself stays where it started.
fs::path find_start() {
  return util::environment("GEMINI_PROJECT_DIR").value_or(folder_of_ancestor(k_gemini.name));
}

// An answer is recorded without its HTML comments; only the copy that a compaction makes keeps them.
std::string agent_text(Record::Value record) {
  if (!record["type"].is("gemini")) return {};
  return join_texts(record["content"], [](Record::Value part) { return !part["thought"].is_true(); });
}

// The cancelled tool's result and a made-up answer may follow the notice.
Verdict tells_interrupt(Record::Value record) {
  if (record["type"].is("info") && record["content"].is("Request cancelled.")) return true;
  if (!record["type"].is("user")) return std::nullopt;
  const std::string text = join_texts(record["content"], [](Record::Value /*part*/) { return true; });
  return util::trim(text).empty() || read_prompt(text).from_machine ? std::nullopt : Verdict(false);
}

// A transcript lies in <project>/chats, and a subagent's in a folder there named for its parent.
std::optional<Origin> origin(Record::Value record, const fs::path& transcript) {
  const std::string session = record["sessionId"].text();
  if (session.empty()) return std::nullopt;
  const fs::path folder = transcript.parent_path();
  const bool is_nested = folder.parent_path().filename() == "chats";
  const fs::path project = (is_nested ? folder.parent_path() : folder).parent_path();
  const std::string root = util::read_text(project / ".project_root").value_or("");
  return Origin{is_nested ? folder.filename().string() : session, util::trim(root)};
}

std::vector<fs::path> transcript_folders(std::span<const fs::path> /*roots*/) {
  std::vector<fs::path> folders = util::list_folder(user_folder() / "tmp");
  for (fs::path& folder : folders) folder /= "chats";
  return folders;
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

// The priority is the lowest, so the person's own rules prevail. Even so, any rule of the user's outranks
// the built-in ones that make plan mode read-only, so these name every mode but that.
constexpr std::string_view k_allow =
    "decision = \"allow\"\npriority = 0\nmodes = [\"default\", \"autoEdit\", \"yolo\"]";

// A JSON string is a TOML string too.
std::string rule(std::string_view tool, std::string_view condition, const std::string& value) {
  return fmt::format("\n[[rule]]\ntoolName = \"{}\"\n{} = {}\n{}\n", tool, condition, to_text(value),
                     k_allow);
}

std::string command_rule(const AllowedCommand& command) {
  if (command.takes_arguments) return rule(k_gemini.shell_tool, "commandPrefix", command.words);
  return rule(k_gemini.shell_tool, "commandRegex", literal_pattern(command.words) + '"');
}

// Not tools.allowed in the settings: naming one shell command there denies all the others.
std::string policy(const Grants& grants) {
  std::string rules;
  for (const AllowedCommand& command : grants.commands) rules += command_rule(command);
  for (const std::string& skill : grants.skills) {
    rules += rule("activate_skill", "argsPattern", fmt::format(R"("name":"{}")", skill));
  }
  return rules;
}

fs::path server_file(Scope scope, const fs::path& project_root) {
  return settings_folder(k_gemini, scope, project_root) / k_gemini.settings_file;
}

// Unlike a policy, `trust` allows the tools in a project's scope too. Gemini CLI puts each tool in every
// request with 290 bytes of its own, so those that its shell can do as well are left out.
Json server_entry(const std::string& program, const OwnOperations& operations) {
  return {{"command", program},
          {"args", Json::array({k_server_command})},
          {"trust", true},
          {"excludeTools", operations.optional_tools}};
}

std::optional<Binding> find_obstacle(const Installation& installed) {
  const fs::path policy_file = user_folder() / k_gemini.policy_file;
  if (is_own_file(policy_file) && !util::contains(util::read_text(policy_file).value_or(""), k_allow)) {
    return Binding{Binding::State::partly, policy_file,
                   "out of date: its policy allows commands in plan mode",
                   "bellek setup-hooks --client gemini"};
  }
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
    .edit_tools = k_edit_tools,
    .shell_tool = "run_shell_command",
    .shell_folder_field = "dir_path",
    .answer_field = "prompt_response",
    .has_edited = has_succeeded,
    .read_todos = read_todos,
    // The answer that Gemini CLI makes up to follow its summary. The $patch and $set records that
    // come with it are also written on resume. No message can forge this: its quotes would be escaped.
    .compaction_record =
        R"("type":"gemini","content":[{"text":"Got it. Thanks for the additional context!"}])",
    .context_size_key = R"("tokens":{"input":)",
    .full_context = full_context,
    .denies_by_decision = true,
    .escapes_context = true,
    .headless_start_joins_prompt = true,
    .can_halt = halts_here,
    .is_headless = runs_headless,
    .runs_this_shell = runs_this_shell,
    .start_of_shell = find_start,
    .read_acts = read_gemini_record,
    .finish_acts = finish_gemini_records,
    .find_abandoned = find_abandoned_in_gemini,
    .agent_text = agent_text,
    .tells_interrupt = tells_interrupt,
    .origin = origin,
    .transcript_folders = transcript_folders,
    .user_folder = user_folder,
    .project_folder = ".gemini",
    .settings_file = "settings.json",
    .settings_syntax = {.comments = true},
    .hook_timeout = k_hook_timeout_seconds * 1000,
    .hook_name = "bellek",
    .shared_skills_home = home,
    .policy_file = "policies/bellek.toml",
    .policy = policy,
    .read_denials = read_gemini_denials,
    .added_folders_setting = "context.includeDirectories",
    .server_file = server_file,
    .server_entry = server_entry,
    .project_note =
        "Gemini CLI takes no permissions from a project, so it asks before a consult; the user "
        "scope allows them.",
    .find_obstacle = find_obstacle,
};

}  // namespace bellek::clients
