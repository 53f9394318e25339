#include "store/project.hpp"

#include <algorithm>
#include <array>
#include <cassert>

#include "git/checkout.hpp"
#include "git/repository.hpp"
#include "store/caches.hpp"
#include "store/local_state.hpp"
#include "util/atomic_file.hpp"
#include "util/environment.hpp"
#include "util/paths.hpp"
#include "util/text.hpp"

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

struct Seed {
  const char* name;
  std::string_view text;
};

// Only comments, so that a new store recalls nothing.
constexpr std::array k_pages = {
    Seed{"memory.md", "<!-- The few invariants that every agent must know. Keep it short and terse. -->\n"},
    Seed{"decisions.md",
         "<!-- Append only. Each entry: ## [YYYY-MM-DD] Title, then Context, Decision, Consequences. -->\n"},
};

// Inside the store, so that the project's own files of these names are not touched.
constexpr std::array k_git_settings = {
    Seed{".gitignore", "*.local.md\n/local/\n.*.partial\n"},
    Seed{".gitattributes", "journal/*.md merge=union\ndecisions.md merge=union\n"},
};

std::string with_missing_lines(std::string text, std::string_view wanted) {
  const std::string eol = util::line_end_of(text);
  for (const auto line : util::lines(wanted)) {
    if (std::ranges::count(util::lines(text), line) > 0) continue;
    if (!text.empty() && !text.ends_with('\n')) text += eol;
    text.append(line).append(eol);
  }
  return text;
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

Result<> check_not_left_out(const Project& project, std::string_view path) {
  const fs::path file = project.root / path;
  const auto checkout = git::is_left_out(file) ? git::find_checkout(project.root) : std::nullopt;
  if (!checkout) return {};
  const std::string inner = file.lexically_relative(checkout->root);
  const auto files = TRY(git::Repository(checkout->root).files());
  if (std::ranges::none_of(files,
                           [&](const git::ListedFile& one) { return util::is_under(one.path, inner); }))
    return {};
  const std::string needed = util::is_within(file, project.store())
                                 ? project.store().lexically_relative(checkout->root).string()
                                 : inner;
  return fail(Fault::invalid,
              "{} is in the repository, but this sparse checkout leaves it out; run `git sparse-checkout add "
              "{}` in {}",
              path, util::shell_quote(needed), checkout->root.string());
}

Result<std::vector<std::string>> create_store(const Project& project) {
  if (util::is_link(project.store())) {
    return fail(Fault::invalid, "{} is a symbolic link; the store must be a folder of the project",
                project.store_name);
  }
  for (const auto& page : k_pages)
    TRY(check_not_left_out(project, project.display(project.store() / page.name)));
  TRY(check_not_left_out(project, project.store_name));
  for (const char* folder : {"wiki", "journal", "rules"})
    TRY(util::make_directories(project.store() / folder));
  std::vector<std::string> written;
  for (const auto& [name, text] : k_pages) {
    const fs::path path = project.store() / name;
    if (util::exists(path) || util::is_link(path)) continue;
    TRY(write_shared_file(path, text));
    written.push_back(project.display(path));
  }
  std::ranges::move(TRY(add_git_settings(project)), std::back_inserter(written));
  return written;
}

Result<std::vector<std::string>> add_git_settings(const Project& project) {
  std::vector<std::string> written;
  for (const auto& [name, wanted] : k_git_settings) {
    const fs::path path = project.store() / name;
    if (util::is_link(path) || !check_not_left_out(project, project.display(path))) continue;
    const std::string before = util::exists(path) ? TRY(util::read_file(path)) : "";
    const std::string after = with_missing_lines(before, wanted);
    if (after == before) continue;
    TRY(write_shared_file(path, after));
    written.push_back(project.display(path));
  }
  return written;
}

}  // namespace bellek::store
