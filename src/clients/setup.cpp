#include "clients/setup.hpp"

#include <array>

#include "clients/settings_editor.hpp"
#include "clients/skills.hpp"
#include "util/process.hpp"
#include "util/text.hpp"

namespace bellek::clients {
namespace {

struct ReadingCommand {
  std::string_view name;
  bool takes_arguments;
};

// What an agent may run without asking. `doctor` is allowed only bare, since --fix writes.
constexpr auto k_reading_commands =
    std::to_array<ReadingCommand>({{"retrieve", true}, {"status", true}, {"last", true}, {"doctor", false}});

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
Grants grants_for(std::set<std::string> programs, std::vector<std::string> skills) {
  Grants grants{.skills = std::move(skills)};
  programs.emplace(k_program_name);
  for (const std::string& program : programs) {
    for (const auto& [name, takes_arguments] : k_reading_commands) {
      grants.commands.push_back({fmt::format("{} {}", util::shell_quote(program), name), takes_arguments});
    }
  }
  return grants;
}

// The rules that an earlier installation may have added, going by the hooks and skills that it left.
std::vector<std::string> former_rules(const Dialect& dialect, const SettingsEditor& editor,
                                      const SkillNames& skills) {
  if (editor.old_hooks().empty() && skills.before.empty()) return {};
  std::set<std::string> programs;
  for (const InstalledHook& hook : editor.old_hooks()) programs.insert(hook.program);
  return dialect.allow_rules(grants_for(programs, skills.before));
}

Result<> plan_settings(Plan& plan, const Dialect& dialect, const Naming& naming, const SkillNames& skills) {
  const bool removing = plan.options().remove;
  SettingsEditor editor = TRY(SettingsEditor::open(plan, dialect));
  TRY(removing ? editor.unbind_hooks() : editor.bind_hooks(naming.in_hooks));
  const bool wrote_hooks = !removing && editor.has_changes();
  if (dialect.allow_rules != nullptr) {
    const Grants grants = removing ? Grants() : grants_for({naming.in_skills}, skills.after);
    TRY(editor.set_rules(dialect.allow_rules(grants), former_rules(dialect, editor, skills)));
  }
  TRY(editor.finish());
  if (wrote_hooks && !dialect.new_hooks_note.empty()) plan.note(std::string(dialect.new_hooks_note));
  return {};
}

void plan_policy(Plan& plan, const Dialect& dialect, const Naming& naming, const SkillNames& skills) {
  if (dialect.policy == nullptr || plan.options().scope != Scope::user) return;
  std::optional<std::string> policy;
  if (!plan.options().remove) {
    policy = fmt::format("{}\n{}", k_own_mark, dialect.policy(grants_for({naming.in_skills}, skills.after)));
  }
  plan.own(dialect.policy_file, policy, "the policy that allows bellek's skills and reading commands");
}

void note_scope(Plan& plan, const Dialect& dialect) {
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
  const Naming naming = name_program(options);
  Plan plan(settings_folder(dialect, options.scope, options.project_root), options);

  const SkillNames skills = plan_skills(plan, dialect, util::shell_quote(naming.in_skills));
  if (auto planned = plan_settings(plan, dialect, naming, skills); !planned) {
    planned.error().message += " The file was left untouched; mend it and run this again.";
    plan.refuse(planned.error());
  }
  plan_policy(plan, dialect, naming, skills);
  if (!options.remove) note_scope(plan, dialect);
  return std::move(plan).carry_out();
}

}  // namespace bellek::clients
