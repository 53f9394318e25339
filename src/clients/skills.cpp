#include "clients/skills.hpp"

#include <algorithm>
#include <array>

#include "util/embed.hpp"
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

// The folders whose skills the client lists in this scope, its own first.
std::vector<fs::path> listed_folders(const SetupPlan& plan, const Dialect& dialect) {
  std::vector folders{plan.folder()};
  if (dialect.shared_skills_home != nullptr) {
    const bool is_project = plan.options().scope == Scope::project;
    folders.push_back((is_project ? plan.options().project_root : dialect.shared_skills_home()) / ".agents");
  }
  return folders;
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

SkillNames plan_skills(SetupPlan& plan, const Dialect& dialect, std::string_view command) {
  const std::vector<fs::path> folders = listed_folders(plan, dialect);
  SkillNames names;
  for (const Skill& skill : k_skills) {
    const std::string chosen = plan.options().remove ? "" : free_name(skill, folders);
    for (const std::string& name : names_for(skill)) {
      if (is_own_file(plan.folder() / skill_file(name))) names.before.push_back(name);
      const bool wanted = name == chosen && !is_listed_already(name, folders);
      plan.own(skill_file(name), wanted ? std::optional(adapted(skill, name, command)) : std::nullopt,
               fmt::format("the {} skill", name));
    }
    if (!chosen.empty()) names.after.push_back(chosen);
    if (!plan.options().remove && chosen != skill.name) {
      plan.note(fmt::format("{} has a skill named {} already, so bellek's is {}.", dialect.title, skill.name,
                            chosen.empty() ? "left out" : "named " + chosen));
    }
  }
  return names;
}

}  // namespace bellek::clients
