#include "clients/memories.hpp"

#include <algorithm>
#include <set>

#include "clients/claude.hpp"
#include "clients/dialect.hpp"
#include "clients/shell.hpp"
#include "util/environment.hpp"
#include "util/files.hpp"
#include "util/paths.hpp"
#include "util/text.hpp"

namespace bellek::clients {
namespace {

using Paths = std::set<fs::path>;

// Even the local settings can come with a clone, so only the user's own may name a folder elsewhere.
std::optional<fs::path> chosen_folder(const fs::path& project_root, std::vector<std::string>& notes) {
  const fs::path own = k_claude.user_folder() / k_claude.settings_file;
  for (const fs::path& file : settings_files(k_claude, project_root)) {
    const auto setting = find_setting({file}, {"autoMemoryDirectory"});
    fs::path folder = setting ? util::expand_home(setting->value.text) : fs::path();
    if (!folder.is_absolute()) continue;
    if (file == own || util::target_inside(folder, project_root)) return folder;
    notes.push_back(fmt::format(
        "autoMemoryDirectory in {} leads out of the project, so it was not followed; set it in {} to import "
        "that folder",
        file.lexically_relative(project_root).string(), util::abbreviate_home(own)));
  }
  return std::nullopt;
}

Paths claude_folders(const fs::path& project_root, const Paths& roots, std::vector<std::string>& notes) {
  Paths folders;
  if (const auto chosen = chosen_folder(project_root, notes)) folders.insert(*chosen);
  // What was remembered before a folder was chosen stays in the usual place.
  const fs::path projects = k_claude.user_folder() / "projects";
  for (const fs::path& root : roots) {
    const std::string slug = claude_slug(root.string());
    folders.insert(projects / slug / "memory");
    if (slug.size() < k_longest_slug) continue;
    auto alike = util::list_folder(projects);
    std::erase_if(alike, [&](const fs::path& one) { return !one.filename().string().starts_with(slug); });
    if (alike.size() == 1) folders.insert(alike.front() / "memory");
    if (alike.size() > 1)
      notes.push_back(fmt::format("several folders in {} may be this project's, so none was read",
                                  util::abbreviate_home(projects)));
  }
  return folders;
}

Paths gemini_folders(const Paths& roots) {
  const fs::path projects = k_gemini.user_folder() / "tmp";
  Paths folders;
  for (const fs::path& root : roots) {
    const auto name = find_setting({k_gemini.user_folder() / "projects.json"}, {"projects", root.string()});
    if (name) folders.insert(projects / name->value.text / "memory");
  }
  for (const fs::path& folder : util::list_folder(projects)) {
    const auto root = util::read_text(folder / ".project_root");
    if (root && roots.contains(util::resolved(util::trim(*root)))) folders.insert(folder / "memory");
  }
  return folders;
}

void add_folder(Memories& found, const Dialect& dialect, const fs::path& folder,
                const fs::path& project_root) {
  for (const fs::path& file : util::list_folder(folder)) {
    const std::string name = util::ascii_lower(file.filename().string());
    if (!name.ends_with(".md") || name.starts_with('.')) continue;
    if (util::is_within(file, project_root) && !util::target_inside(file, project_root)) continue;
    const bool is_list = name == "memory.md" || file.filename() == dialect.instruction_file;
    found.files.push_back({dialect.title, file, is_list});
  }
}

bool runs_atl_recall(const util::JsonNode& handler) {
  return std::ranges::any_of(split_commands(handler.text_of("command")), [](const ShellCommand& command) {
    return command.words.size() == 2 && util::file_name_of(command.words[0].text) == "atl" &&
           command.words[1].text == "retrieve";
  });
}

}  // namespace

Memories find_memories(const fs::path& project_root, const fs::path& main_root) {
  const Paths roots{project_root, main_root};
  Memories found;
  for (const fs::path& folder : claude_folders(project_root, roots, found.notes))
    add_folder(found, k_claude, folder, project_root);
  for (const fs::path& folder : gemini_folders(roots)) add_folder(found, k_gemini, folder, project_root);
  // The same section of the user's own file is about all projects at once.
  const fs::path instructions = project_root / k_gemini.instruction_file;
  if (util::exists(instructions) && util::target_inside(instructions, project_root))
    found.files.push_back({k_gemini.title, instructions, true, "Gemini Added Memories"});
  return found;
}

std::optional<fs::path> find_atl_recall_hook(const fs::path& project_root) {
  for (const fs::path& file : settings_files(k_claude, project_root)) {
    const auto groups = find_setting({file}, {"hooks", "UserPromptSubmit"});
    if (!groups) continue;
    for (const util::JsonNode& group : groups->value.items) {
      const util::JsonNode* handlers = group.member("hooks");
      if (handlers != nullptr && std::ranges::any_of(handlers->items, runs_atl_recall)) return file;
    }
  }
  return std::nullopt;
}

bool atl_recalls(std::string_view page) {
  return std::ranges::any_of(
      std::array{".atl/wiki", ".atl/journal", ".atl/docs", ".claude/agents", ".claude/knowledge"},
      [&](const char* folder) { return util::is_under(page, folder); });
}

}  // namespace bellek::clients
