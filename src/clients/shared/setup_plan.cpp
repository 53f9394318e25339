#include "clients/shared/setup_plan.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cassert>

#include "git/checkout.hpp"
#include "util/atomic_file.hpp"
#include "util/embed.hpp"
#include "util/hash.hpp"
#include "util/process.hpp"
#include "util/text.hpp"

namespace bellek::clients {
namespace {

struct Skill {
  std::string_view name;
  std::string_view (*text)();
};

}  // namespace

#include "skill_list.inc"  // k_skills, which CMake writes from the folders of plugin/skills/

namespace {

constexpr std::string_view k_receipt = "bellek-receipt.txt";
constexpr std::string_view k_receipt_heading = "# These were here before bellek, so `--remove` keeps them.";

std::string folder_entry(const fs::path& folder) {
  return "folder " + folder.string();
}

bool stays_in_scope(const fs::path& path, const SetupOptions& options) {
  return options.scope != Scope::project || util::target_inside(path, options.project_root);
}

// Removes what a run left behind that was killed while it wrote the folder's first file.
void remove_leftovers(const fs::path& folder) {
  std::error_code missing;
  if (fs::is_empty(folder, missing)) return;
  util::remove_abandoned_temporaries(folder);
  util::remove_empty_folder(folder);
}

// Each client's own folder is used, not .agents/skills: a copy there would belong to two clients at
// once, and removing one's would take the other's.
fs::path skill_file(std::string_view name) {
  return fs::path("skills") / name / "SKILL.md";
}

// The skill's own name, then the one that it takes if a person's skill has that.
std::array<std::string, 2> names_for(const Skill& skill) {
  return {std::string(skill.name), fmt::format("bellek-{}", skill.name)};
}

// A skill's text is complete as it stands in the repository; a command begins a line of its own.
std::string adapted(const Skill& skill, std::string_view name, std::string_view command) {
  const std::string named = util::replace_all(skill.text(), fmt::format("\nname: {}\n", skill.name),
                                              fmt::format("\nname: {}\n", name));
  const std::string at_margin = util::replace_all(named, "\nbellek ", fmt::format("\n{} ", command));
  return util::replace_all(at_margin, "\n   bellek ", fmt::format("\n   {} ", command));
}

// The first name that no skill of a person's has; empty if there is none.
std::string free_name(const Skill& skill, const std::vector<fs::path>& folders) {
  for (const std::string& name : names_for(skill)) {
    const auto is_taken = [&](const fs::path& folder) {
      return util::exists(folder / skill_file(name)) && !is_own_file(folder / skill_file(name));
    };
    if (std::ranges::none_of(folders, is_taken)) return name;
  }
  return {};
}

// Whether another client's copy shows through the shared folder, which people link to one of theirs.
bool is_listed_already(std::string_view name, const std::vector<fs::path>& folders) {
  const fs::path shared = util::resolved(folders.back() / skill_file(name));
  return shared != util::resolved(folders.front() / skill_file(name)) && is_own_file(shared);
}

}  // namespace

bool is_own_file(const fs::path& file) {
  return util::contains(util::read_file(file).value_or(""), k_own_mark);
}

// If the binary is gone or cannot start, `cat` turns that into success (Gemini CLI blocks the prompt
// on status 127) and takes the payload, so that the client does not write into a closed pipe.
std::string hook_command(std::string_view program, std::string_view client, size_t part) {
  return fmt::format("{} hook --client {}{} 2>/dev/null || cat >/dev/null", util::shell_quote(program),
                     client, part == 1 ? "" : fmt::format(" --part {}", part));
}

bool can_run(const fs::path& program) {
  return program.has_parent_path() ? util::is_executable(program)
                                   : util::find_program(program.string()).has_value();
}

SetupPlan::SetupPlan(fs::path folder, SetupOptions options)
    : m_folder(std::move(folder)), m_options(std::move(options)) {
  assert(m_options.scope == Scope::user || !m_options.project_root.empty());
  if (!m_folder.has_filename()) m_folder = m_folder.parent_path();
  const std::string receipt = util::read_text(m_folder / k_receipt).value_or("");
  for (const std::string_view line : util::lines(receipt)) {
    if (!line.starts_with('#')) m_kept.emplace(line);
  }
}

void SetupPlan::write(const FileAsRead& target, std::string bytes, std::vector<std::string> changes) {
  for (const fs::path& folder : folders_above(target.file)) {
    std::error_code missing;
    if (fs::is_empty(m_folder / folder, missing)) keep(folder_entry(folder));
  }
  m_steps.push_back({target.file, std::move(bytes), std::move(changes), util::hash(target.bytes)});
}

void SetupPlan::remove(const FileAsRead& target, std::vector<std::string> changes) {
  m_steps.push_back({target.file, std::nullopt, std::move(changes), util::hash(target.bytes)});
}

bool SetupPlan::remove_emptied(const FileAsRead& target, std::vector<std::string> changes) {
  if (util::is_link(m_folder / target.file)) return false;
  changes.emplace_back("remove the file, which holds nothing else");
  remove(target, std::move(changes));
  return true;
}

void SetupPlan::set_own_file(const fs::path& file, const std::optional<std::string>& bytes,
                             std::string_view title) {
  const fs::path path = m_folder / file;
  const FileAsRead target{file, util::read_file(path).value_or("")};
  if (!util::exists(path)) {
    if (bytes) write(target, *bytes, {fmt::format("add {}", title)});
    if (!bytes && !m_options.dry_run && stays_in_scope(path, m_options)) remove_leftovers(path.parent_path());
  } else if (!is_own_file(path)) {
    if (bytes) note(fmt::format("{} is your own file, so {} was not written there.", path.string(), title));
  } else if (!bytes) {
    remove(target, {fmt::format("remove {}", title)});
  } else if (util::with_plain_line_ends(target.bytes) != *bytes) {  // git may have changed the line ends
    write(target, *bytes, {fmt::format("update {}", title)});
  }
}

SetupReport SetupPlan::carry_out() && {
  // The receipt is written first and removed last, so that an interrupted run can be repeated.
  if (!m_options.remove && !m_kept.empty()) {
    const auto others = static_cast<std::ptrdiff_t>(m_steps.size());
    plan_receipt(fmt::format("{}\n{}\n{}\n", k_own_mark, k_receipt_heading, fmt::join(m_kept, "\n")));
    std::ranges::rotate(m_steps, m_steps.begin() + others);
  }
  // The hooks and skills are removed last too, because a later run recognises an installation by them.
  if (m_options.remove) std::ranges::reverse(m_steps);
  take_steps();
  if ((m_options.remove || m_kept.empty()) && m_report.errors.empty()) {
    plan_receipt(std::nullopt);
    take_steps();
  }
  return std::move(m_report);
}

// Lists the folders from the file's own up to the plan's, relative to that. A file elsewhere has none.
std::vector<fs::path> SetupPlan::folders_above(const fs::path& file) const {
  if (!util::is_within(m_folder / file, m_folder)) return {};
  std::vector<fs::path> folders;
  fs::path inner = (m_folder / file).lexically_relative(m_folder);
  while (inner.has_parent_path()) folders.push_back(inner = inner.parent_path());
  folders.emplace_back(".");
  return folders;
}

void SetupPlan::plan_receipt(const std::optional<std::string>& bytes) {
  set_own_file(k_receipt, bytes, "the list of what was here before bellek");
}

void SetupPlan::take_steps() {
  for (const Step& step : std::exchange(m_steps, {})) {
    if (const auto taken = take(step); !taken) {
      refuse(taken.error());
      if (taken.error().fault != Fault::invalid)
        return;  // later steps count on it; a new run will take them all
      continue;
    }
    for (const std::string& change : step.changes) m_report.changes.push_back({m_folder / step.file, change});
  }
}

Result<> SetupPlan::take(const Step& step) const {
  const fs::path path = m_folder / step.file;
  if (!stays_in_scope(path, m_options)) {
    return fail(Fault::invalid, "{} was left alone: a symbolic link leads it out of the project",
                path.string());
  }
  if (m_options.dry_run) return {};
  util::remove_abandoned_temporaries(util::final_target(path).parent_path());
  if (step.bytes) {
    util::WriteOptions how{.hash_before = step.hash_before};
    if (m_options.scope == Scope::project) how.temporary_folder = git::temporary_folder_for(path);
    // The clients go on to keep accounts and tokens in a user's settings, so a new file of those is private.
    if (m_options.scope == Scope::user && path.extension() != ".md") how.mode = 0600;
    return util::write_file(path, *step.bytes, how);
  }
  if (util::hash(TRY(util::read_file(path))) != step.hash_before)
    return fail(Fault::busy, "{} changed meanwhile, and was left as it is", path.string());
  TRY(util::remove_file(path));
  for (const fs::path& folder : folders_above(step.file)) {
    const fs::path whole = folder == "." ? m_folder : m_folder / folder;
    if (is_kept(folder_entry(folder)) || !util::remove_empty_folder(whole)) break;
  }
  return {};
}

SkillNames plan_skills(SetupPlan& plan, std::string_view client_title, std::string_view command,
                       const std::optional<fs::path>& shared_home) {
  std::vector folders{plan.folder()};  // those whose skills the client lists in this scope
  if (shared_home)
    folders.push_back((plan.options().scope == Scope::project ? plan.options().project_root : *shared_home) /
                      ".agents");
  SkillNames names;
  for (const Skill& skill : k_skills) {
    const std::string chosen = plan.options().remove ? "" : free_name(skill, folders);
    for (const std::string& name : names_for(skill)) {
      if (is_own_file(plan.folder() / skill_file(name))) names.before.push_back(name);
      const bool wanted = name == chosen && !is_listed_already(name, folders);
      plan.set_own_file(skill_file(name),
                        wanted ? std::optional(adapted(skill, name, command)) : std::nullopt,
                        fmt::format("the {} skill", name));
    }
    if (!chosen.empty()) names.after.push_back(chosen);
    if (!plan.options().remove && chosen != skill.name) {
      plan.note(fmt::format("{} has a skill named {} already, so bellek's is {}.", client_title, skill.name,
                            chosen.empty() ? "left out" : "named " + chosen));
    }
  }
  return names;
}

Result<SettingsEditor> SettingsEditor::open(SetupPlan& plan, const fs::path& file) {
  SettingsEditor editor(plan, file, TRY(JsonText::read(file)));
  if (util::exists(file) && editor.m_settings.find({}) == nullptr)
    editor.m_kept.push_back(editor.blank_entry());
  return editor;
}

Result<> SettingsEditor::append(const JsonPath& list, const JsonValue& value) {
  keep_empty_containers(list);
  return naming_the_file(m_settings.append(list, value));
}

Result<> SettingsEditor::set(JsonPath path, const JsonValue& value) {
  assert(!path.empty());
  keep_empty_containers(path);
  const std::string key = std::move(path.back());
  path.pop_back();
  return naming_the_file(m_settings.set(path, key, value));
}

Result<> SettingsEditor::erase(JsonPath path) {
  do {
    TRY(m_settings.erase(path));
    path.pop_back();
  } while (!path.empty() && m_settings.is_empty_container(path) && !m_plan->is_kept(empty_entry(path)));
  return {};
}

Result<> SettingsEditor::set_rules(const JsonPath& list, const std::vector<std::string>& wanted,
                                   const std::vector<std::string>& former, std::string_view verb) {
  for (const std::string& rule : wanted) {
    if (!find_rule(list, rule)) {
      TRY(append(list, rule));
      m_changes.push_back(fmt::format("{} {}", verb, rule));
    } else if (std::ranges::count(former, rule) == 0) {
      m_kept.push_back(entry("rule", rule));
    }
  }
  for (const std::string& rule : former) {
    const auto path = find_rule(list, rule);
    if (!path || std::ranges::count(wanted, rule) > 0 || m_plan->is_kept(entry("rule", rule))) continue;
    TRY(erase(*path));
    m_changes.push_back(fmt::format("no longer {} {}", verb, rule));
  }
  return {};
}

Result<> SettingsEditor::finish() {
  if (m_changes.empty()) return {};
  for (std::string& thing : m_kept) m_plan->keep(std::move(thing));

  if (m_settings.is_empty_container({}) && m_plan->is_kept(blank_entry())) {
    TRY(m_settings.erase({}));
  } else if (util::trim(m_settings.text()) == "{}" && !m_plan->is_kept(empty_entry({})) &&
             m_plan->remove_emptied(m_target, m_changes)) {
    return {};
  }
  m_plan->write(m_target, m_settings.text(), std::move(m_changes));
  return {};
}

void SettingsEditor::keep_empty_containers(JsonPath path) {
  for (;; path.pop_back()) {
    if (m_settings.is_empty_container(path)) m_kept.push_back(empty_entry(path));
    if (path.empty()) break;
  }
}

Result<> SettingsEditor::naming_the_file(Result<> result) const {
  if (result) return {};
  return fail(Fault::invalid, "{}: {}", m_target.file.string(), result.error().message);
}

std::optional<JsonPath> SettingsEditor::find_rule(JsonPath list, const std::string& rule) const {
  const auto rules = m_settings.items(list);
  const auto found = std::ranges::find(rules, rule, &util::JsonNode::text);
  if (found == rules.end() || m_settings.find(list)->kind != util::JsonNode::Kind::array) return std::nullopt;
  list.push_back(std::to_string(found - rules.begin()));
  return list;
}

std::string SettingsEditor::entry(std::string_view kind, const JsonValue& which) const {
  return fmt::format("{} {} {}", kind, m_target.file.filename().string(), which.text());
}

}  // namespace bellek::clients
