#include <map>
#include <queue>
#include <set>

#include "map/atlas.hpp"
#include "map/notes.hpp"
#include "report/report.hpp"
#include "util/paths.hpp"
#include "util/text.hpp"

namespace bellek::report {
namespace {

using map::Id;

constexpr size_t k_most_modules = 30;
// Tests and examples often outweigh the code that they are about.
constexpr double k_side_weight = 0.03;
// A folder must be this many times larger than one a level above it to be shown first.
constexpr double k_depth_cost = 2.5;

struct Folder {
  double weight = 0;  // of all below it
  size_t files = 0;   // below it, and in no module deeper down
  bool is_side = true;
  std::set<std::string_view> children;
};

struct Size {
  size_t files = 0;
  size_t lines = 0;
};

struct Module {
  size_t number = 0;
  Size own;
  Size side;
  size_t commits = 0;
  std::set<std::string> notes;
  std::set<std::string_view> rules;
  std::map<size_t, size_t> imports;  // by the other module's number

  bool is_side() const { return own.files == 0; }
  const Size& size() const { return is_side() ? side : own; }
};

// A package's src is the package, and the tests deep inside one are part of it.
bool can_be_module(std::string_view path, const Folder& folder) {
  const auto depth = std::ranges::count(path, '/');
  return (depth < 1 || !util::is_listed(util::file_name_of(path), "src lib")) &&
         (depth < 2 || !folder.is_side);
}

class Modules {
 public:
  explicit Modules(const map::Atlas& atlas) : m_atlas(atlas), m_of_file(atlas.size()) {
    choose(folders());
    for (Id id = 0; id < atlas.size(); ++id) place(id);
  }

  void count_imports() {
    for (Id from = 0; from < m_atlas.size(); ++from) {
      if (!counts(from)) continue;
      Module* module = m_of_file[from];
      for (const Id to : m_atlas.graph().imports[from]) {
        if (is_code(to) && m_of_file[to] != module) ++module->imports[m_of_file[to]->number];
      }
    }
  }

  void count_commits() {
    for (const map::Change& change : m_atlas.changes()) {
      if (!change.is_recent) continue;
      std::set<Module*> touched;
      for (const Id id : change.files) {
        if (counts(id)) touched.insert(m_of_file[id]);
      }
      for (Module* module : touched) ++module->commits;
    }
  }

  // `prefix` leads from the repository's root to the project's.
  void add_knowledge(const steering::Rulebook& rules, const std::string& prefix) {
    const map::Notes& notes = m_atlas.notes();
    std::set<std::string> rule_files;
    for (const auto& rule : rules.all()) rule_files.insert(util::join_path(prefix, rule.path));
    for (Id id = 0; id < m_atlas.size(); ++id) {
      if (m_of_file[id] == nullptr) continue;
      const std::string_view path = m_atlas.path(id);
      for (auto& page : notes.about(path)) {
        if (!rule_files.contains(page)) m_of_file[id]->notes.insert(std::move(page));
      }
      for (const auto* rule : rules.for_file(path.substr(prefix.empty() ? 0 : prefix.size() + 1)))
        m_of_file[id]->rules.insert(rule->key);
    }
  }

  Json data() const {
    Json list = Json::array();
    for (const auto& [path, module] : m_modules) {
      Json imports = Json::array();
      for (const auto& [to, count] : module.imports) imports.push_back({{"to", to}, {"count", count}});
      list.push_back({{"path", path},
                      {"files", module.size().files},
                      {"lines", module.size().lines},
                      {"commits", module.commits},
                      {"supporting", module.is_side()},
                      {"notes", module.notes},
                      {"rules", module.rules},
                      {"imports", std::move(imports)}});
    }
    return list;
  }

 private:
  using Folders = std::map<std::string_view, Folder>;

  bool is_code(Id id) const { return m_atlas.is_mapped(id) && m_atlas.scope().includes(m_atlas.path(id)); }
  bool is_side(Id id) const { return m_atlas.traits(id).is_test || m_atlas.traits(id).is_ancillary; }
  // Tests that lie beside the code would make its module seem to need all that they do.
  bool counts(Id id) const { return is_code(id) && (!is_side(id) || m_of_file[id]->is_side()); }

  Folders folders() const {
    Folders all;
    for (Id id = 0; id < m_atlas.size(); ++id) {
      if (!is_code(id)) continue;
      const double weight = (m_atlas.facts(id).summary.lines + 1) * (is_side(id) ? k_side_weight : 1);
      for (auto path = util::folder_of(m_atlas.path(id));; path = util::folder_of(path)) {
        all[path].weight += weight;
        ++all[path].files;
        all[path].is_side = all[path].is_side && is_side(id);
        if (path.empty()) break;
        all[util::folder_of(path)].children.insert(path);
      }
    }
    return all;
  }

  // A module that is left with no file goes, so a chain like java/com/acme costs nothing.
  static void take_out(std::string_view path, Folders& all, std::set<std::string_view>& chosen) {
    auto above = util::folder_of(path);
    while (!above.empty() && !chosen.contains(above)) above = util::folder_of(above);
    chosen.insert(path);
    if (path.empty()) return;
    all[above].files -= all[path].files;
    if (all[above].files == 0) chosen.erase(above);
  }

  // Takes the weightiest folder out of the module above it until there are enough.
  void choose(Folders all) {
    std::priority_queue<std::pair<double, std::string_view>> waiting;
    std::set<std::string_view> chosen;
    if (!all.empty()) waiting.emplace(1, "");
    while (!waiting.empty() && chosen.size() < k_most_modules) {
      const auto [priority, path] = waiting.top();
      waiting.pop();
      const Folder& folder = all[path];
      if (path.empty() || can_be_module(path, folder)) take_out(path, all, chosen);
      for (const auto child : folder.children) {
        const double share = all[child].weight / folder.weight;
        waiting.emplace(priority * share / (share > 0.9 ? 1 : k_depth_cost), child);
      }
    }
    for (const auto path : chosen) m_modules.emplace(path, Module{.number = m_modules.size()});
  }

  // In the nearest module above it. Only a file that is not code may have none.
  void place(Id id) {
    if (!m_atlas.scope().includes(m_atlas.path(id))) return;
    auto path = util::folder_of(m_atlas.path(id));
    while (!path.empty() && !m_modules.contains(path)) path = util::folder_of(path);
    if (!m_modules.contains(path)) return;
    Module& module = m_modules[path];
    m_of_file[id] = &module;
    if (!is_code(id)) return;
    Size& size = is_side(id) ? module.side : module.own;
    ++size.files;
    size.lines += m_atlas.facts(id).summary.lines;
  }

  const map::Atlas& m_atlas;
  std::map<std::string_view, Module> m_modules;
  std::vector<Module*> m_of_file;
};

}  // namespace

Result<Json> module_data(const store::Project& project, const steering::Rulebook& rules) {
  map::Scope scope = TRY(map::find_scope(project.root, {"."}));
  for (map::Root& root : scope.roots) root.withholds = project.withholds;
  const auto atlas = map::Atlas::load(std::move(scope), map::Atlas::Detail::commits);
  Modules modules(atlas);
  modules.count_imports();
  modules.count_commits();
  modules.add_knowledge(rules, atlas.scope().shown(project.root, "."));
  return modules.data();
}

}  // namespace bellek::report
