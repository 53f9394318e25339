#include "app/places.hpp"

#include "git/checkout.hpp"
#include "util/paths.hpp"

namespace bellek::app {

std::optional<Place> place_of(const store::Project& project, const fs::path& file) {
  const fs::path path = util::resolved(file);
  fs::path root = project.root;
  const auto theirs = git::find_checkout(path);
  if (theirs && !util::is_within(project.root, theirs->root)) {
    const auto ours = git::find_checkout(project.root);
    if (ours && ours->common_dir == theirs->common_dir)
      root = util::resolved(theirs->root / project.root.lexically_relative(ours->root));
  }
  if (!util::is_within(path, root)) return std::nullopt;
  return Place{root, util::join_path("", path.lexically_relative(root).string())};
}

fs::path worktree_of(const store::Project& project, const fs::path& folder) {
  const auto place = folder.empty() ? std::nullopt : place_of(project, folder);
  return place ? place->worktree : project.root;
}

}  // namespace bellek::app
