#include "clients/shared/claude_style_installer.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "util/atomic_file.hpp"
#include "util/process.hpp"
#include "util/text.hpp"

namespace bellek::clients {

// How settings name the binary.
struct Naming {  // NOLINT(misc-use-internal-linkage): it is a member of Run, which has external linkage.
  std::string in_hooks;   // a client's PATH may not be the terminal's, so a path where one is allowed
  std::string in_skills;  // the bare name if that finds it
};

namespace {

using State = Binding::State;

JsonPath server_path() {
  return {"mcpServers", std::string(k_server_name)};
}

Naming name_program(const SetupOptions& options) {
  const std::string bare(k_program_name);
  if (options.scope == Scope::project) return {bare, bare};
  // The entry on PATH outlives an upgrade that moves the binary behind it.
  const auto on_path = util::find_program(k_program_name);
  const fs::path program = util::resolved(options.program);
  if (on_path && util::resolved(*on_path) == program) return {*on_path, bare};
  return {program, program};
}

// Puts each program before each command. The bare name always counts, since instructions use it.
std::vector<AllowedCommand> command_lines(std::set<std::string> programs,
                                          const std::vector<AllowedCommand>& commands) {
  if (!programs.empty()) programs.emplace(k_program_name);
  std::vector<AllowedCommand> lines;
  for (const std::string& program : programs) {
    for (const auto& [words, takes_arguments] : commands)
      lines.push_back({fmt::format("{} {}", util::shell_quote(program), words), takes_arguments});
  }
  return lines;
}

}  // namespace

// One installation or removal, for one client in one scope.
class ClaudeStyleInstaller::Run {
 public:
  Run(const ClaudeStyleInstaller& client, SetupPlan& plan)
      : m_client(client),
        m_plan(plan),
        m_options(plan.options()),
        m_naming(name_program(m_options)),
        m_settings_file(plan.folder() / client.m_layout.settings_file),
        m_server_file(client.server_file(m_options.scope, m_options.project_root)) {}

  void plan_all() {
    m_skills = plan_skills(m_plan, layout().title, util::shell_quote(m_naming.in_skills),
                           m_client.shared_skills_home());
    find_former_programs();
    m_owns_server = claim_server();
    refuse_on_failure(plan_settings());
    if (m_owns_server && m_server_file != m_settings_file)
      refuse_on_failure(m_client.plan_server(m_plan, m_server_file, server_program()));
    m_client.plan_permissions_file(m_plan, wanted_permissions());
    if (m_options.dry_run) return;
    for (const fs::path& file : {m_settings_file, m_server_file})
      util::remove_abandoned_temporaries(file.parent_path());
  }

 private:
  const Layout& layout() const { return m_client.m_layout; }

  std::optional<std::string> server_program() const {
    return m_options.remove ? std::nullopt : std::optional(m_naming.in_hooks);
  }

  Permissions wanted_permissions() const {
    if (m_options.remove) return {};
    return {command_lines({m_naming.in_skills}, m_options.operations.allowed_commands),
            {},
            m_skills.after,
            m_owns_server};
  }

  // What an earlier installation may have written.
  Permissions former_permissions() const {
    if (m_former_programs.empty()) return {};
    return {command_lines(m_former_programs, m_options.operations.allowed_commands),
            command_lines(m_former_programs, m_options.operations.formerly_asked_commands), m_skills.before,
            m_owns_server};
  }

  void find_former_programs() {
    if (const auto settings = JsonText::read(m_settings_file)) {
      for (const InstalledHook& hook : layout().hooks.find(*settings)) m_former_programs.insert(hook.program);
    }
    if (!m_skills.before.empty()) m_former_programs.emplace(k_program_name);
  }

  // Whether the server's entry is bellek's to write. One that a person made stays as it is.
  bool claim_server() {
    const std::string kept = "server " + m_server_file.filename().string();
    const std::optional<Server> server = m_client.find_server(m_server_file).value_or(std::nullopt);
    if (!server) {
      m_plan.forget(kept);
      return true;
    }
    const bool runs_bellek = m_former_programs.contains(server->program) ||
                             server->program == m_naming.in_hooks ||
                             fs::path(server->program).filename() == k_program_name;
    if (runs_bellek && server->arguments == std::vector{std::string(k_server_command)} &&
        !m_former_programs.empty() && !m_plan.is_kept(kept)) {
      return true;
    }
    if (m_options.remove) return false;
    m_plan.keep(kept);
    m_plan.note(
        fmt::format("{} has an MCP server of your own named {}, so it and its permissions were left alone.",
                    m_server_file.string(), k_server_name));
    return false;
  }

  Result<> plan_settings() {
    SettingsEditor editor = TRY(SettingsEditor::open(m_plan, m_settings_file));
    TRY(m_options.remove ? layout().hooks.remove(editor) : install_hooks(editor));
    const bool wrote_hooks = !m_options.remove && editor.has_changes();
    if (m_owns_server && m_server_file == m_settings_file)
      TRY(m_client.edit_server(editor, server_program(), m_options.operations));
    TRY(m_client.edit_permissions(editor, m_options.scope, wanted_permissions(), former_permissions()));
    TRY(editor.finish());
    if (wrote_hooks && !layout().new_hooks_note.empty()) m_plan.note(std::string(layout().new_hooks_note));
    return {};
  }

  Result<> install_hooks(SettingsEditor& editor) {
    TRY(layout().hooks.install(editor, m_naming.in_hooks, m_options.operations));
    if (const std::string objection = m_client.syntax_objection(editor.settings()); !objection.empty())
      m_plan.note(fmt::format("{}, so the hooks will not run until {} is plain JSON.", objection,
                              m_settings_file.string()));
    return {};
  }

  void refuse_on_failure(Result<> planned) {
    if (planned) return;
    planned.error().message += " The file was left untouched; mend it and run this again.";
    m_plan.refuse(planned.error());
  }

  const ClaudeStyleInstaller& m_client;
  SetupPlan& m_plan;
  const SetupOptions& m_options;
  Naming m_naming;
  fs::path m_settings_file;
  fs::path m_server_file;
  SkillNames m_skills;
  std::set<std::string> m_former_programs;  // empty if bellek was not installed
  bool m_owns_server = false;
};

SetupReport ClaudeStyleInstaller::setup(const SetupOptions& options) const {
  SetupPlan plan(settings_folder(options.scope, options.project_root), options);
  Run(*this, plan).plan_all();
  if (!options.remove) note_scope(plan);
  return std::move(plan).carry_out();
}

void ClaudeStyleInstaller::note_scope(SetupPlan& plan) const {
  const SetupOptions& options = plan.options();
  if (options.scope == Scope::project) {
    plan.note(std::string(m_layout.project_note));
    if (!util::find_program(k_program_name))
      plan.note("A project's hooks look for bellek on PATH, and do nothing until you put it there.");
  }
  const Scope other_scope = options.scope == Scope::user ? Scope::project : Scope::user;
  if (other_scope == Scope::project && options.project_root.empty()) return;
  const fs::path other = settings_folder(other_scope, options.project_root);
  const auto settings = JsonText::read(other / m_layout.settings_file);
  if (settings && !m_layout.hooks.find(*settings).empty() &&
      util::resolved(other) != util::resolved(plan.folder())) {
    plan.note(fmt::format("{} has bellek's hooks too, so {} may run them twice; one scope is enough.",
                          (other / m_layout.settings_file).string(), m_layout.title));
  }
}

fs::path ClaudeStyleInstaller::settings_folder(Scope scope, const fs::path& project_root) const {
  return scope == Scope::user ? user_folder() : project_root / m_layout.project_folder;
}

std::vector<fs::path> ClaudeStyleInstaller::settings_files(const fs::path& project_root) const {
  std::vector<fs::path> files;
  for (const Scope scope : {Scope::project, Scope::user}) {
    if (scope == Scope::project && project_root.empty()) continue;
    const fs::path folder = settings_folder(scope, project_root);
    if (scope == Scope::project && !m_layout.local_settings_file.empty())
      files.push_back(folder / m_layout.local_settings_file);
    files.push_back(folder / m_layout.settings_file);
  }
  return files;
}

// Why the client would not read settings that bellek can edit. It is empty if the client would read them.
std::string ClaudeStyleInstaller::syntax_objection(const JsonText& settings) const {
  const util::JsonExtensions& used = settings.extensions();
  const util::JsonExtensions& taken = m_layout.syntax;
  const auto objection = [&](std::string_view what) {
    return fmt::format("{} does not read settings with {}", m_layout.title, what);
  };
  if (used.comments && !taken.comments) return objection("comments");
  if (used.trailing_commas && !taken.trailing_commas) return objection("trailing commas");
  return used.byte_order_mark && !taken.byte_order_mark ? objection("a byte order mark") : "";
}

bool ClaudeStyleInstaller::has_working_hook(const fs::path& file) const {
  const auto settings = JsonText::read(file);
  return settings && syntax_objection(*settings).empty() &&
         std::ranges::any_of(m_layout.hooks.find(*settings),
                             [](const InstalledHook& hook) { return can_run(hook.program); });
}

std::string ClaudeStyleInstaller::server_change(const std::optional<std::string>& from,
                                                const std::optional<std::string>& to) {
  if (from == to) return {};
  if (!to) return "remove the MCP server";
  return from ? "point the MCP server at " + *to : "add the MCP server";
}

auto ClaudeStyleInstaller::find_server(const fs::path& file) const -> Result<std::optional<Server>> {
  const JsonText settings = TRY(JsonText::read(file));
  const util::JsonNode* entry = settings.find(server_path());
  if (entry == nullptr) return std::nullopt;
  Server server{std::string(entry->text_of("command"))};
  if (const util::JsonNode* arguments = entry->member("args")) {
    for (const util::JsonNode& word : arguments->items) server.arguments.push_back(word.text);
  }
  return server;
}

Result<> ClaudeStyleInstaller::plan_server(SetupPlan& plan, const fs::path& file,
                                           const std::optional<std::string>& program) const {
  SettingsEditor editor = TRY(SettingsEditor::open(plan, file));
  TRY(edit_server(editor, program, plan.options().operations));
  return editor.finish();
}

Result<> ClaudeStyleInstaller::edit_server(SettingsEditor& editor, const std::optional<std::string>& program,
                                           const OwnOperations& operations) const {
  JsonPath path = server_path();
  const util::JsonNode* old = editor.settings().find(path);
  std::string change = server_change(
      old == nullptr ? std::nullopt : std::optional<std::string>(old->text_of("command")), program);
  if (change.empty()) return {};
  editor.report(std::move(change));
  if (!program) return editor.erase(path);
  if (old == nullptr) return editor.set(path, JsonValue::object(server_entry(*program, operations)));
  path.emplace_back("command");
  return editor.set(path, *program);
}

// One working scope is enough. If neither works, a fault says more than an absence.
Binding ClaudeStyleInstaller::inspect(const fs::path& project_root, const OwnOperations& operations) const {
  Binding user = inspect_scope(Scope::user, project_root, operations);
  if (user.state == State::bound || project_root.empty()) return user;
  Binding project = inspect_scope(Scope::project, project_root, operations);
  if (user.state == State::unbound && project.state == State::unbound)
    return inspect_plugin(project_root).value_or(user);
  return project.state == State::bound || user.state == State::unbound ? project : user;
}

Binding ClaudeStyleInstaller::inspect_scope(Scope scope, const fs::path& project_root,
                                            const OwnOperations& operations) const {
  const fs::path file = settings_folder(scope, project_root) / m_layout.settings_file;
  const std::string set_up = fmt::format("bellek setup-hooks --client {}{}", m_layout.hooks.client,
                                         scope == Scope::project ? " --scope project" : "");
  const auto settings = JsonText::read(file);
  if (!settings) return {State::unreadable, file, settings.error().message, "mend the file, then " + set_up};

  const HookedSettings installed{project_root, file, &*settings, m_layout.hooks.find(*settings)};
  if (installed.hooks.empty()) return {State::unbound, file, "bellek's hooks are not installed", set_up};
  if (std::string objection = syntax_objection(*settings); !objection.empty()) {
    return {State::unreadable, file, std::move(objection),
            fmt::format("save {} as plain JSON", file.string())};
  }
  for (const InstalledHook& hook : installed.hooks) {
    if (can_run(hook.program)) continue;
    return {State::program_missing, file, fmt::format("the hooks run {}, which is not there", hook.program),
            scope == Scope::project ? "put bellek on PATH" : set_up};
  }
  if (const auto events = m_layout.hooks.lacking(*settings, operations); !events.empty())
    return {State::partly, file, fmt::format("missing or out of date: {}", fmt::join(events, ", ")), set_up};
  if (auto obstacle = find_obstacle(installed)) return *obstacle;
  return find_server_fault(server_file(scope, project_root), set_up).value_or(Binding{State::bound, file});
}

std::optional<Binding> ClaudeStyleInstaller::find_server_fault(const fs::path& file,
                                                               const std::string& set_up) const {
  const auto server = find_server(file);
  if (!server)
    return Binding{State::unreadable, file, server.error().message, "mend the file, then " + set_up};
  const std::optional<Server>& entry = *server;
  if (!entry) return Binding{State::partly, file, "the MCP server is not registered", set_up};
  if (entry->program.empty() || can_run(entry->program)) return std::nullopt;
  return Binding{State::partly, file,
                 fmt::format("the MCP server runs {}, which is not there", entry->program),
                 "take its entry out of the file, then " + set_up};
}

}  // namespace bellek::clients
