#include "workspace/access.hpp"

#include <algorithm>
#include <memory>
#include <mutex>

#include "clients/read_rules.hpp"
#include "git/checkout.hpp"
#include "store/config.hpp"
#include "util/environment.hpp"
#include "workspace/marks.hpp"

namespace bellek {
namespace {

// A submodule, or any repository inside another, belongs to those around it too.
std::vector<git::Checkout> checkouts_around(const fs::path& path) {
  std::vector<git::Checkout> checkouts;
  for (auto checkout = git::find_checkout(path); checkout;) {
    checkouts.push_back(*checkout);
    checkout =
        checkout->root.has_relative_path() ? git::find_checkout(checkout->root.parent_path()) : std::nullopt;
  }
  return checkouts;
}

// Whether `path` is in `folder`, or in another worktree of the repository whose root that is.
bool is_in(const fs::path& path, const fs::path& folder) {
  if (util::is_within(path, folder)) return true;
  const auto own = git::find_checkout(folder);
  return own && own->root == folder &&
         std::ranges::count(checkouts_around(path), own->common_dir, &git::Checkout::common_dir) > 0;
}

// The folder itself, and the roots of its project and its repository.
std::vector<fs::path> roots_of(const fs::path& folder) {
  std::vector<fs::path> roots{folder};
  if (const auto project = store::find_project(folder)) roots.push_back(project->root);
  if (const auto checkout = git::find_checkout(folder)) roots.push_back(checkout->root);
  return roots;
}

// The folders whose settings bear on the files at `root`: those around the start and around `root`, the
// main worktree, and the place in the worktree of `root` that answers to the start.
std::vector<fs::path> settings_folders(const fs::path& start, const fs::path& root) {
  std::vector<fs::path> found{start, root};
  const auto ours = git::find_checkout(start);
  const auto theirs = git::find_checkout(root);
  for (const auto& checkout : {ours, theirs}) {
    if (checkout) found.insert(found.end(), {checkout->root, checkout->main_root().value_or(checkout->root)});
  }
  if (ours && theirs && ours->common_dir == theirs->common_dir && start != ours->root)
    found.push_back(theirs->root / start.lexically_relative(ours->root));
  std::vector<fs::path> folders;
  for (fs::path& folder : found) {
    if (std::ranges::count(folders, folder) == 0) folders.push_back(std::move(folder));
  }
  return folders;
}

}  // namespace

Access::Access(std::vector<const clients::Client*> clients, const fs::path& start)
    : m_clients(std::move(clients)), m_start(util::resolved(start)) {}

// The working folder is the last resort, because the agent's `cd` moves it.
Access Access::of_shell() {
  std::vector<const clients::Client*> running = clients::clients_of_shell();
  if (running.empty()) return {};
  fs::path start = marked_start(clients::session_of_shell().value_or(""));
  if (start.empty()) start = clients::start_of_shell();
  return {std::move(running), start.empty() ? "." : start};
}

Result<> Access::check(const fs::path& path) const {
  if (!is_agent()) return {};
  const fs::path target = util::resolved(util::final_target(path));
  const auto holds_target = [&](const fs::path& folder) { return is_in(target, util::resolved(folder)); };
  const auto adds_target = [&](const clients::Client* client) {
    return std::ranges::any_of(clients::added_folders(*client), holds_target);
  };
  if (std::ranges::any_of(roots_of(m_start), holds_target) ||
      std::ranges::any_of(store::load_user_config().agent_folders, holds_target) ||
      std::ranges::any_of(m_clients, adds_target))
    return {};
  return fail(Fault::invalid,
              "{} is outside this agent's repository ({}). The person can run the command at a terminal, or "
              "add the folder to agent_folders in {}",
              target.string(), m_start.string(), util::abbreviate_home(store::user_config_path()));
}

Result<> Access::check_not_denied(const fs::path& file) const {
  if (!is_agent()) return {};
  const fs::path target = util::resolved(file);
  const store::Withheld withholds =
      withheld_in(git::find_checkout(target).value_or(git::Checkout{m_start}).root);
  if (withholds(target.native()) || withholds(fs::absolute(file).lexically_normal().native()))
    return fail(Fault::invalid, "the client's settings deny reading {}", file.string());
  return {};
}

store::Withheld Access::withheld_in(const fs::path& root) const {
  if (!is_agent()) return {};
  struct Lazy {
    std::once_flag is_read;
    std::optional<clients::ReadRules> rules;
  };
  return [access = *this, root, lazy = std::make_shared<Lazy>()](std::string_view path) {
    std::call_once(lazy->is_read,
                   [&] { lazy->rules.emplace(access.m_clients, settings_folders(access.m_start, root)); });
    return lazy->rules->denies(path);
  };
}

}  // namespace bellek
