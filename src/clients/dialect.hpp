#pragma once

#include <optional>

#include "clients/event.hpp"
#include "clients/json_text.hpp"
#include "clients/record.hpp"
#include "clients/setup.hpp"
#include "clients/verdict.hpp"

namespace bellek::clients {

class ActSink;
class ReadRules;
class RecordReader;
struct ByteRange;

// An event that bellek hooks.
struct HookEvent {
  EventKind kind;
  std::string_view name;
  std::string_view matcher;  // which tools, or which kind of start; empty for all
  size_t part = 1;           // of the reply
};

// A tool that changes one file.
struct EditTool {
  std::string_view name;
  std::string_view path_field;
};

// The conversation that a transcript belongs to.
struct Origin {
  std::string session;
  fs::path cwd;
};

// One of bellek's own handlers in a settings file.
struct InstalledHook {
  std::string event;
  size_t group;    // its group's place in the event's list
  size_t handler;  // its place in that group
  std::string matcher;
  std::string program;  // a path, or a name to find on PATH
  size_t part;

  bool serves(const HookEvent& wanted) const { return event == wanted.name && part == wanted.part; }
};

// What an agent may do without asking.
struct Grants {
  std::vector<AllowedCommand> commands;
  std::vector<std::string> skills;
  bool server = false;  // all of its tools: none runs a command that is a person's
};

// A settings file that holds bellek's hooks.
struct Installation {
  fs::path project_root;  // may be empty
  fs::path file;
  const JsonText* settings;
  std::vector<InstalledHook> hooks;
};

// All that differs between clients. Each is defined in the file of its name; a null function or an
// empty string means that the client has no such thing.
struct Dialect {
  std::string_view name;
  std::string_view title;

  // Instructions.
  std::string_view instruction_file;
  // The files of a project, relative to its root, that it reads or would read once created.
  std::vector<fs::path> (*project_instructions)(const fs::path& project_root);
  bool expands_imports;  // of the form @path

  // Events.
  std::span<const HookEvent> events;
  std::string_view read_tool;
  std::span<const EditTool> edit_tools;
  std::string_view patch_tool;  // takes a patch of several files, and is a shell command too
  std::string_view shell_tool;
  std::string_view shell_folder_field;  // where the shell tool's input names its working folder
  std::string_view answer_field;        // where a stop's payload holds what the agent said
  // Whether a tool's response is that of an edit that was made; null if a failure fires no event.
  bool (*has_edited)(Record::Value response);
  std::optional<TodoUpdate> (*read_todos)(Record::Value call);
  std::vector<ScheduledPrompt> (*read_scheduled)(Record::Value payload, const Event&);

  // Compactions, where no event follows one.
  std::string_view compaction_record;           // marks one in the transcript
  std::string_view context_size_key;            // there, comes before the number of tokens in a request
  std::uint64_t (*full_context)(const Event&);  // the number at which the next request is compacted

  // Replies.
  bool takes_context_before_tool;
  bool goes_on_by_context;           // at a stop; it would label a decision to block as a problem
  bool denies_by_decision;           // at the top of the reply, not as a permissionDecision
  bool escapes_context;              // shows the model &lt; and &gt; for < and >
  bool headless_start_joins_prompt;  // and that turn is then lost when the conversation resumes
  bool (*can_halt)(const Event&);

  // Processes.
  bool (*is_headless)(const Event&);
  bool (*runs_this_shell)();
  const char* session_variable;       // in the agent's shell
  const char* start_folder_variable;  // in a hook
  // Where the conversation whose agent runs this process started; empty if that cannot be told.
  fs::path (*start_of_shell)();
  bool (*runs_subagents_shell)();  // null if the variables of a subagent's shell are its parent's

  // Transcripts. A record may be another client's.
  bool (*read_acts)(Record::Value record, ActSink&);  // false if it may be another client's
  void (*finish_acts)(ActSink&);
  Result<std::vector<ByteRange>> (*find_abandoned)(RecordReader&);
  bool keeps_messages;  // shows the model the person's plain ones again after a compaction
  std::string (*agent_text)(Record::Value record);
  Judge tells_interrupt;
  Judge tells_own_goal;
  std::optional<Origin> (*origin)(Record::Value record, const fs::path& transcript);
  // Those below which it keeps the conversations that started in or below `roots`, and maybe others.
  std::vector<fs::path> (*transcript_folders)(std::span<const fs::path> roots);

  // Settings. Files are relative to the user's or the project's folder.
  fs::path (*user_folder)();
  std::string_view project_folder;
  std::string_view settings_file;
  std::string_view local_settings_file;  // in the project's folder, and not committed
  util::JsonExtensions settings_syntax;
  int hook_timeout;
  std::string_view hook_name;        // shown in place of the command
  fs::path (*shared_skills_home)();  // where it finds the user's .agents/skills, if it reads those
  // Permissions are either entries of permissions.allow in the settings, or a file of the user's.
  std::vector<std::string> (*allow_rules)(const Grants&);
  std::string_view policy_file;
  std::string (*policy)(const Grants&);
  void (*read_denials)(std::span<const fs::path> folders, ReadRules&);
  std::string_view added_folders_setting;  // its keys, with dots between them

  // The MCP server.
  fs::path (*server_file)(Scope, const fs::path& project_root);  // JSON or TOML
  Json (*server_entry)(const std::string& program, const OwnOperations&);
  std::string_view call_id_key;       // in a call's _meta; its value is the hooks' tool_use_id
  std::string_view approved_servers;  // the setting that lets a project's servers start unasked

  // What to tell the person after an installation: in a project, and when hooks were written.
  std::string_view project_note;
  std::string_view new_hooks_note;
  // Why installed hooks would still not run.
  std::optional<Binding> (*find_obstacle)(const Installation&);
};

extern const Dialect k_claude;
extern const Dialect k_codex;
extern const Dialect k_gemini;

// The instruction file that is not any one client's.
inline constexpr std::string_view k_shared_instructions = "AGENTS.md";
// No hook of bellek's takes this long; it bounds the wait if the machine stalls.
inline constexpr int k_hook_timeout_seconds = 10;

// The folder that holds the client's settings and skills in a scope.
fs::path settings_folder(const Dialect& dialect, Scope scope, const fs::path& project_root);
// The settings files of both scopes, the one that prevails first. `project_root` may be empty.
std::vector<fs::path> settings_files(const Dialect& dialect, const fs::path& project_root);

// The first of the client's transcripts whose name ends so; empty if there is none.
fs::path find_transcript(const Dialect& dialect, std::string_view ending);

// Where the conversation of a transcript started; empty if it does not say, or cannot be read.
fs::path folder_of_transcript(const Dialect& dialect, const fs::path& file);

// A message's content, which is either a string or a list of parts that each hold a "text".
std::string join_texts(Record::Value content, bool (*is_speech)(Record::Value part));

}  // namespace bellek::clients
