#include "map/scope.hpp"

#include <algorithm>

#include "git/checkout.hpp"
#include "store/project.hpp"
#include "util/environment.hpp"
#include "util/hash.hpp"
#include "util/paths.hpp"

namespace bellek::map {
namespace {

Root root_around(const fs::path& folder) {
  if (const auto checkout = git::find_checkout(folder))
    return {checkout->root, "", checkout->common_dir / "bellek/cache/map", checkout->common_dir};
  // With no store, mapping a folder leaves nothing in it.
  const auto project = store::find_project(folder);
  if (project && store::prepare_state_dir(*project)) return {project->root, "", project->cache_dir() / "map"};
  const fs::path top = project ? project->root : folder;
  return {top, "", util::cache_home() / "bellek/maps" / util::hex(util::hash(top.string()))};
}

void add_root(std::vector<Root>& roots, Root root) {
  if (std::ranges::count(roots, root.folder, &Root::folder) == 0) roots.push_back(std::move(root));
}

void add_repositories_in(const fs::path& folder, std::vector<Root>& roots) {
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    std::error_code ignored;
    if (!entry->is_symlink(ignored) && git::find_checkout(entry->path()))
      add_root(roots, root_around(entry->path()));
  }
}

}  // namespace

fs::path Root::own_file(std::string_view name) const {
  return cache / fmt::format("{}-{}", name, util::hex(util::hash(folder.string())));
}

bool Root::is_withheld(std::string_view path) const {
  return withholds && withholds(fmt::format("{}/{}", folder.native(), path));
}

bool Scope::includes(std::string_view path) const {
  return focus.empty() ||
         std::ranges::any_of(focus, [&](const std::string& folder) { return util::is_under(path, folder); });
}

std::string Scope::shown(const fs::path& folder, const fs::path& typed) const {
  return util::join_path("", util::resolved(folder / typed).lexically_relative(base).string());
}

Result<Scope> find_scope(const fs::path& folder, const std::vector<std::string>& paths) {
  const Root here = root_around(util::resolved(folder));
  Scope scope{.base = here.folder, .start = util::resolved(folder)};
  for (const auto& typed : paths) {
    const fs::path path = util::resolved(folder / typed);
    if (!util::exists(path)) return fail(Fault::missing, "{} does not exist", typed);
    const Root root = root_around(util::is_directory(path) ? path : path.parent_path());
    const bool narrows =
        !root.git_dir && util::is_within(path, here.folder) && here.folder != here.folder.root_path();
    add_root(scope.roots, narrows ? here : root);
  }
  if (paths.empty()) scope.roots.push_back(here);
  if (scope.roots.size() == 1 && !util::is_within(scope.roots.front().folder, here.folder))
    scope.base = scope.roots.front().folder;
  for (const Root& root : std::vector(scope.roots)) {
    if (!root.git_dir) add_repositories_in(root.folder, scope.roots);
  }
  std::ranges::sort(scope.roots, {}, &Root::folder);
  for (Root& root : scope.roots) root.prefix = scope.shown(root.folder, ".");
  for (const auto& typed : paths) scope.focus.push_back(scope.shown(folder, typed));
  return scope;
}

}  // namespace bellek::map
