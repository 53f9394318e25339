#include "store/project.hpp"

#include <cassert>

#include "git/checkout.hpp"
#include "store/caches.hpp"
#include "store/local_state.hpp"
#include "util/atomic_file.hpp"
#include "util/environment.hpp"

namespace bellek::store {
namespace {

constexpr const char* k_store_name = ".bellek";

// A link does not count: a cloned repository could aim it anywhere.
bool is_real_directory(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(fs::symlink_status(path, ignored));
}

const char* store_name_at(const fs::path& root) {
  if (is_real_directory(root / k_store_name)) return k_store_name;
  // atl keeps its own settings in ~/.atl, which is no project's store.
  if (is_real_directory(root / ".atl") && root != util::resolved(util::home_directory())) return ".atl";
  return nullptr;
}

Project make_project(const fs::path& root, const char* store_name,
                     const std::optional<git::Checkout>& checkout) {
  const fs::path store = root / store_name;
  return {root, store_name, checkout ? state_dir_in_git(store, *checkout) : state_dir_outside_git(store)};
}

std::optional<Project> search_up(const fs::path& folder, const std::optional<git::Checkout>& checkout) {
  for (fs::path at = folder;; at = at.parent_path()) {
    if (const char* name = store_name_at(at)) return make_project(at, name, checkout);
    if (at == at.parent_path() || (checkout && at == checkout->root)) return std::nullopt;
  }
}

}  // namespace

std::string Project::agent_knowledge() const {
  assert(!client_folders.agent_knowledge.empty());
  return std::string(client_folders.agent_knowledge);
}

std::string Project::display(const fs::path& path) const {
  return util::is_within(path, root) ? path.lexically_relative(root).string() : path.string();
}

std::optional<Project> find_project(const fs::path& folder) {
  const fs::path start = util::resolved(folder);
  const auto checkout = git::find_checkout(start);
  if (auto project = search_up(start, checkout)) return project;
  if (!checkout) return std::nullopt;
  if (checkout->is_submodule) return find_project(checkout->root.parent_path());
  const auto main_root = checkout->main_root();
  if (!main_root) return std::nullopt;
  return search_up(*main_root, git::Checkout{*main_root, checkout->common_dir});
}

Project project_to_create(const fs::path& folder) {
  const fs::path start = util::resolved(folder);
  const auto checkout = git::find_checkout(start);
  if (auto project = search_up(start, checkout)) return *project;
  return make_project(checkout ? checkout->root : start, k_store_name, checkout);
}

Result<> prepare_state_dir(const Project& project) {
  if (caches_are_current(project)) return {};
  if (!util::is_directory(project.cache_dir())) {
    TRY(claim_state_dir(project.state_dir, project.store()));
    TRY(util::make_directories(project.cache_dir(), 0700));
  }
  remove_outdated_caches(project);
  return {};
}

Result<> write_shared_file(const fs::path& file, std::string_view bytes,
                           std::optional<std::uint64_t> hash_before) {
  return util::write_file(file, bytes,
                          {.hash_before = hash_before, .temporary_folder = git::temporary_folder_for(file)});
}

fs::path user_store() {
  return util::data_home() / "bellek";
}

}  // namespace bellek::store
