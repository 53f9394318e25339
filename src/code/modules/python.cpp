#include <algorithm>
#include <set>

#include "code/modules.hpp"
#include "code/source_tree.hpp"
#include "util/paths.hpp"
#include "util/text.hpp"

namespace bellek::code {
namespace {

// A project's `types.py` or `logging/` does not replace these unless it lies beside a script.
constexpr std::string_view k_standard_library =
    "abc argparse array ast asyncio base64 builtins calendar cmd code codecs collections concurrent "
    "contextlib copy csv dataclasses datetime decimal email enum functools glob hashlib html http importlib "
    "inspect io itertools json locale logging math numbers operator os pathlib pickle platform profile queue "
    "random re secrets select shutil signal site socket statistics string struct subprocess sys tempfile "
    "threading time token traceback types typing unittest urllib uuid warnings xml";

class PythonModules : public Modules {
 public:
  explicit PythonModules(const SourceTree& tree) : m_tree(tree) {
    for (const auto& [prefix, folder] : tree.roots) add_project(prefix);
    for (const auto* manifest : {"pyproject.toml", "setup.py", "setup.cfg"}) {
      for (const Id file : tree.named(manifest)) add_project(util::folder_of(tree[file].path));
    }
  }

  Entity find(Id from, std::string_view module) override {
    std::string_view folder = util::folder_of(m_tree[from].path);
    const size_t dots = std::min(module.find_first_not_of('.'), module.size());
    for (size_t level = 1; level < dots; ++level) folder = util::folder_of(folder);
    if (dots > 0) return at(util::join_path(folder, util::replace_all(module.substr(dots), ".", "/")));
    const auto [known, is_new] = m_absolute.try_emplace(std::string(folder) + ':' + std::string(module));
    if (is_new) known->second = find_absolute(folder, module);
    return known->second;
  }

  Entity child(const Entity& module, std::string_view name) override {
    if (module.is == Entity::Is::space) return at(util::join_path(module.space, name));
    const std::string_view path = m_tree[module.file].path;
    return util::stem_of(path) == "__init__" ? at(util::join_path(util::folder_of(path), name)) : Entity{};
  }

 private:
  void add_project(std::string_view folder) {
    for (const auto* layout : {"src", "lib", "python", ""}) {
      const auto root = m_tree.folder(util::join_path(folder, layout));
      if (root && (*root == folder || !is_package(*root))) m_roots.insert(*root);
    }
  }

  bool is_package(std::string_view folder) const {
    return m_tree.find(util::join_path(folder, "__init__.py")) != k_none;
  }

  Entity at(const std::string& path) const {
    for (const auto& file : {util::join_path(path, "__init__.py"), path + ".py",
                             util::join_path(path, "__init__.pyi"), path + ".pyi"}) {
      if (const Id id = m_tree.find(file); id != k_none) return Entity::of_file(id);
    }
    const auto folder = m_tree.folder(path);
    return folder ? Entity::of_space(*folder) : Entity{};
  }

  // The folders above the file that are not packages, then every project's, the nearest first.
  std::vector<std::string_view> search_path(std::string_view folder, bool is_standard) const {
    std::vector<std::string_view> roots;
    for (auto above = folder;; above = util::folder_of(above)) {
      if (!is_package(above) && (above == folder || !is_standard)) roots.push_back(above);
      if (above.empty()) break;
    }
    if (is_standard) return roots;
    const auto projects = roots.insert(roots.end(), m_roots.begin(), m_roots.end());
    const std::string inside = std::string(folder) + '/';
    std::ranges::stable_sort(projects, roots.end(), std::greater(), [&](std::string_view root) {
      return util::shared_depth(std::string(root) + '/', inside);
    });
    return roots;
  }

  Entity find_absolute(std::string_view folder, std::string_view module) const {
    const std::string path = util::replace_all(module, ".", "/");
    const std::string_view top = module.substr(0, module.find('.'));
    const bool is_standard = util::is_listed(top, k_standard_library);
    Entity bare_folder;
    for (const auto root : search_path(folder, is_standard)) {
      const Entity found = at(util::join_path(root, path));
      if (found.is == Entity::Is::file) return found;
      if (!bare_folder && !is_standard) bare_folder = found;
    }
    return bare_folder;
  }

  const SourceTree& m_tree;
  std::set<std::string_view> m_roots;
  std::unordered_map<std::string, Entity> m_absolute;
};

}  // namespace

std::unique_ptr<Modules> python_modules(const SourceTree& tree) {
  return std::make_unique<PythonModules>(tree);
}

}  // namespace bellek::code
