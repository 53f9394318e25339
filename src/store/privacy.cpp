#include "store/privacy.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "git/checkout.hpp"
#include "git/repository.hpp"
#include "util/paths.hpp"
#include "util/text.hpp"

namespace bellek::store {

bool is_named_local(std::string_view path) {
  return util::ascii_lower(util::stem_of(path)).ends_with(".local");
}

bool is_ignored(const Project& project, std::string_view path) {
  const auto checkout = git::find_checkout(project.root);
  return checkout && git::Repository(checkout->root).ignores(project.root / path).value_or(false);
}

bool is_private(const Project& project, std::string_view path) {
  if (path.starts_with('/') || is_named_local(path) || is_ignored(project, path)) return true;
  const std::string target = project.display(util::resolved(project.root / path));
  return target != path && is_private(project, target);
}

Result<> check_stays_private(const Project& project, std::string_view path) {
  const auto checkout = git::find_checkout(project.root);
  if (!checkout || git::Repository(checkout->root).ignores(project.root / path).value_or(true)) return {};
  return fail(Fault::invalid,
              "{} is for private text, but git tracks it or does not ignore it; add `*.local.md` to a "
              ".gitignore above it",
              path);
}

Listing without_private_pages(const Project& project, Listing listing) {
  std::set<std::string, std::less<>> ignored;
  if (const auto checkout = git::find_checkout(project.root)) {
    const std::array folders{project.store(), project.root / project.agent_knowledge()};
    for (const auto& file :
         git::Repository(checkout->root).ignored_files(folders).value_or(std::vector<std::string>()))
      ignored.insert(project.display(checkout->root / file));
  }
  std::erase_if(listing.pages, [&](const PageFile& page) {
    return page.path.starts_with('/') || is_named_local(page.path) || ignored.contains(page.path) ||
           (page.is_linked && is_private(project, page.path));
  });
  return listing;
}

}  // namespace bellek::store
