#include "workspace/places.hpp"

#include "git/checkout.hpp"
#include "util/paths.hpp"
#include "util/text.hpp"

namespace bellek {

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

std::string comparable_name(std::string_view name) {
  return util::ascii_lower(util::composed(name));
}

Result<std::string> page_named(std::string_view name, const std::vector<std::string>& paths) {
  // People paste `path:line` from what was printed.
  if (const size_t colon = name.find_last_not_of("0123456789");
      colon + 1 < name.size() && colon != std::string_view::npos && name[colon] == ':') {
    name = name.substr(0, colon);
  }
  if (name.starts_with("./")) name.remove_prefix(2);
  std::vector<std::string> matches;
  for (const auto& path : paths) {
    if (path == name) return path;
    const std::string whole = comparable_name("/" + path);
    const std::string ending = comparable_name("/" + std::string(name));
    if (whole.ends_with(ending) || whole.substr(0, whole.rfind('.')).ends_with(ending))
      matches.push_back(path);
  }
  if (matches.size() == 1) return matches.front();
  if (matches.empty()) return fail(Fault::missing, "no page is named '{}'; give its path or its topic", name);
  return fail(Fault::invalid, "'{}' names several pages: {}", name, fmt::join(matches, ", "));
}

}  // namespace bellek
