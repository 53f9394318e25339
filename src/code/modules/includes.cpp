#include <algorithm>

#include "code/modules.hpp"
#include "util/json_tree.hpp"
#include "util/paths.hpp"
#include "util/text.hpp"

namespace bellek::code {
namespace {

class Includes : public Modules {
 public:
  explicit Includes(const SourceTree& tree) : m_tree(tree) {
    for (const auto& [prefix, root] : tree.roots) {
      for (const auto name : k_compile_commands) {
        const auto document = tree.read_json(util::join_path(prefix, name));
        for (const auto& entry : document.as_list()) read_command(entry);
      }
    }
  }

  // The name comes with its opening quote or bracket.
  Entity find(Id from, std::string_view module) override {
    const std::string_view path = m_tree[from].path;
    const bool is_quoted = module.starts_with('"');
    if (!is_quoted && !module.starts_with('<')) return {};
    const std::string_view name = module.substr(1);
    Id found = is_quoted ? m_tree.find(util::join_path(util::folder_of(path), name)) : k_none;
    const auto command = m_search_paths.find(from);
    const auto& folders = command == m_search_paths.end() ? m_all_folders : command->second;
    for (size_t at = 0; found == k_none && at < folders.size(); ++at)
      found = m_tree.find(util::join_path(folders[at], name));
    return Entity::of_file(found != k_none ? found : by_name(path, name, is_quoted));
  }

 private:
  // With no word from the build: <time.h> is the system's unless an include folder has it.
  Id by_name(std::string_view from, std::string_view name, bool is_quoted) const {
    auto candidates = m_tree.find_by_suffix(util::join_path("", name));
    const auto root_of = [&](Id id) {
      const std::string_view path = m_tree[id].path;
      return path.substr(0, path.size() - std::min(path.size(), name.size() + 1));
    };
    const auto is_public = [&](Id id) {
      return util::is_listed(util::file_name_of(root_of(id)), "include inc");
    };
    const auto is_in_reach = [&](Id id) { return is_public(id) || util::is_under(from, root_of(id)); };
    if (!is_quoted && !util::contains(name, "/")) std::erase_if(candidates, std::not_fn(is_public));
    if (!is_quoted || std::ranges::any_of(candidates, is_in_reach))
      std::erase_if(candidates, std::not_fn(is_in_reach));
    return m_tree.nearest(candidates, from);
  }

  // A path of the build's as the tree names it; nothing if it lies outside.
  std::optional<std::string> in_tree(std::string_view directory, std::string_view path) const {
    const std::string absolute =
        '/' +
        util::join_path("", path.starts_with('/') ? std::string(path) : util::join_path(directory, path));
    for (const auto& [prefix, root] : m_tree.roots) {
      if (util::is_under(absolute, root)) return util::join_path(prefix, absolute.substr(root.size()));
    }
    return std::nullopt;
  }

  void read_command(const util::JsonNode& entry) {
    const std::string_view directory = entry["directory"].text;
    const auto file = in_tree(directory, entry["file"].text);
    if (!file) return;
    auto words = util::split(entry["command"].text, ' ');
    for (const auto& word : entry["arguments"].as_list()) words.emplace_back(word.text);
    auto& folders = m_search_paths[m_tree.find(*file)];
    for (size_t at = 0; at < words.size(); ++at) {
      for (const std::string_view flag : {"-I", "-isystem", "-iquote"}) {
        if (!words[at].starts_with(flag)) continue;
        const std::string_view value =
            words[at] == flag && at + 1 < words.size() ? words[at + 1] : words[at].substr(flag.size());
        const auto folder = in_tree(directory, util::replace_all(value, "\"", ""));
        if (!folder) continue;
        folders.push_back(*folder);
        if (std::ranges::count(m_all_folders, *folder) == 0) m_all_folders.push_back(*folder);
      }
    }
  }

  const SourceTree& m_tree;
  std::unordered_map<Id, std::vector<std::string>> m_search_paths;
  std::vector<std::string> m_all_folders;  // for headers, which have no command of their own
};

}  // namespace

std::unique_ptr<Modules> c_modules(const SourceTree& tree) {
  return std::make_unique<Includes>(tree);
}

}  // namespace bellek::code
