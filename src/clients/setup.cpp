#include "clients/setup.hpp"

#include <algorithm>
#include <array>

#include "clients/server.hpp"
#include "clients/settings_editor.hpp"
#include "clients/skills.hpp"
#include "util/atomic_file.hpp"
#include "util/process.hpp"
#include "util/text.hpp"

namespace bellek::clients {
namespace {

// How settings name the binary.
struct Naming {
  std::string in_hooks;   // a client's PATH may not be the terminal's, so a path where one is allowed
  std::string in_skills;  // the bare name if that finds it
};

Naming name_program(const SetupOptions& options) {
  const std::string bare(k_program_name);
  if (options.scope == Scope::project) return {bare, bare};
  // The entry on PATH outlives an upgrade that moves the binary behind it.
  const auto on_path = util::find_program(k_program_name);
  const fs::path program = util::resolved(options.program);
  if (on_path && util::resolved(*on_path) == program) return {*on_path, bare};
  return {program, program};
}

// The bare name is always among them: it is the one in the project's instructions.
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

// One run for one client in one scope.
class Installer {
 public:
  Installer(SetupPlan& plan, const Dialect& dialect)
      : m_plan(&plan),
        m_dialect(&dialect),
        m_removing(plan.options().remove),
        m_naming(name_program(plan.options())),
        m_settings_file(plan.folder() / dialect.settings_file),
        m_server_file(dialect.server_file(plan.options().scope, plan.options().project_root)) {}

  void plan_all() {
    m_skills = plan_skills(*m_plan, *m_dialect, util::shell_quote(m_naming.in_skills));
    find_former_programs();
    m_owns_server = claim_server();
    refuse_on_failure(plan_settings());
    if (m_owns_server && m_server_file != m_settings_file) {
      refuse_on_failure(plan_server(*m_plan, *m_dialect, m_server_file, server_program()));
    }
    plan_policy();
    if (m_plan->options().dry_run) return;
    for (const fs::path& file : {m_settings_file, m_server_file})
      util::remove_abandoned_temporaries(file.parent_path());
  }

 private:
  std::optional<std::string> server_program() const {
    return m_removing ? std::nullopt : std::optional(m_naming.in_hooks);
  }

  Grants grants_for(const std::set<std::string>& programs, const std::vector<std::string>& skills,
                    bool server) const {
    return {command_lines(programs, m_plan->options().operations.allowed_commands), skills, server};
  }

  Grants wanted_grants() const {
    return m_removing ? Grants() : grants_for({m_naming.in_skills}, m_skills.after, m_owns_server);
  }

  // What an earlier installation may have allowed.
  Grants former_grants() const {
    return m_former_programs.empty() ? Grants()
                                     : grants_for(m_former_programs, m_skills.before, m_owns_server);
  }

  // An earlier installation shows in the hooks and skills that it left.
  void find_former_programs() {
    if (const auto settings = JsonText::read(m_settings_file)) {
      for (const InstalledHook& hook : find_hooks(*m_dialect, *settings))
        m_former_programs.insert(hook.program);
    }
    if (!m_skills.before.empty()) m_former_programs.emplace(k_program_name);
  }

  // Whether the server's entry is bellek's to write. One that a person made stays as it is.
  bool claim_server() {
    const std::string kept = "server " + m_server_file.filename().string();
    const std::optional<Server> server = find_server(m_server_file).value_or(std::nullopt);
    if (!server) {
      m_plan->forget(kept);
      return true;
    }
    const bool runs_bellek = m_former_programs.contains(server->program) ||
                             server->program == m_naming.in_hooks ||
                             fs::path(server->program).filename() == k_program_name;
    if (runs_bellek && server->arguments == std::vector{std::string(k_server_command)} &&
        !m_former_programs.empty() && !m_plan->is_kept(kept)) {
      return true;
    }
    if (m_removing) return false;
    m_plan->keep(kept);
    m_plan->note(
        fmt::format("{} has an MCP server of your own named {}, so it and its permissions were left alone.",
                    m_server_file.string(), k_server_name));
    return false;
  }

  Result<> plan_settings() {
    SettingsEditor editor = TRY(SettingsEditor::open(*m_plan, *m_dialect, m_settings_file));
    TRY(m_removing ? editor.unbind_hooks() : editor.bind_hooks(m_naming.in_hooks));
    const bool wrote_hooks = !m_removing && editor.has_changes();
    if (m_owns_server && m_server_file == m_settings_file) TRY(editor.set_server(server_program()));
    TRY(set_permissions(editor));
    TRY(editor.finish());
    if (wrote_hooks && !m_dialect->new_hooks_note.empty())
      m_plan->note(std::string(m_dialect->new_hooks_note));
    return {};
  }

  Result<> set_permissions(SettingsEditor& editor) const {
    const Grants wanted = wanted_grants();
    const Grants former = former_grants();
    if (const auto rules = m_dialect->allow_rules) {
      TRY(editor.set_rules({"permissions", "allow"}, rules(wanted), rules(former)));
      TRY(editor.set_rules(
          {"permissions", "ask"}, {},
          rules({command_lines(m_former_programs, m_plan->options().operations.formerly_asked_commands)}),
          "ask before"));
    }
    if (m_dialect->approved_servers.empty() || m_plan->options().scope != Scope::project) return {};
    const auto servers = [](const Grants& grants) {
      return grants.server ? std::vector{std::string(k_server_name)} : std::vector<std::string>();
    };
    return editor.set_rules({std::string(m_dialect->approved_servers)}, servers(wanted), servers(former));
  }

  void plan_policy() const {
    if (m_dialect->policy == nullptr || m_plan->options().scope != Scope::user) return;
    std::optional<std::string> policy;
    if (!m_removing) policy = fmt::format("{}\n{}", k_own_mark, m_dialect->policy(wanted_grants()));
    m_plan->own(m_dialect->policy_file, policy,
                "the policy that allows bellek's skills and the agent's commands");
  }

  void refuse_on_failure(Result<> planned) const {
    if (planned) return;
    planned.error().message += " The file was left untouched; mend it and run this again.";
    m_plan->refuse(planned.error());
  }

  SetupPlan* m_plan;
  const Dialect* m_dialect;
  bool m_removing;
  Naming m_naming;
  fs::path m_settings_file;
  fs::path m_server_file;
  SkillNames m_skills;
  std::set<std::string> m_former_programs;  // empty if bellek was not installed
  bool m_owns_server = false;
};

void note_scope(SetupPlan& plan, const Dialect& dialect) {
  const SetupOptions& options = plan.options();
  if (options.scope == Scope::project) {
    plan.note(std::string(dialect.project_note));
    if (!util::find_program(k_program_name)) {
      plan.note("A project's hooks look for bellek on PATH, and do nothing until you put it there.");
    }
  }
  const Scope other_scope = options.scope == Scope::user ? Scope::project : Scope::user;
  if (other_scope == Scope::project && options.project_root.empty()) return;
  const fs::path other = settings_folder(dialect, other_scope, options.project_root);
  const auto settings = JsonText::read(other / dialect.settings_file);
  if (settings && !find_hooks(dialect, *settings).empty() &&
      util::resolved(other) != util::resolved(plan.folder())) {
    plan.note(fmt::format("{} has bellek's hooks too, so {} may run them twice; one scope is enough.",
                          (other / dialect.settings_file).string(), dialect.title));
  }
}

}  // namespace

SetupReport setup(const Client& client, const SetupOptions& options) {
  if (options.scope == Scope::project && options.project_root.empty()) {
    return {.errors = {{Fault::invalid, "the project scope needs a project; run this inside one"}}};
  }
  const Dialect& dialect = client.dialect();
  SetupPlan plan(settings_folder(dialect, options.scope, options.project_root), options);
  Installer(plan, dialect).plan_all();
  if (!options.remove) note_scope(plan, dialect);
  return std::move(plan).carry_out();
}

}  // namespace bellek::clients
