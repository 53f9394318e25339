#include "git/checkout.hpp"

#include <algorithm>

#include "util/environment.hpp"
#include "util/text.hpp"

namespace bellek::git {
namespace {

// The folder that a one-line file of git's points at, relative to that file.
std::optional<fs::path> follow(const fs::path& file, std::string_view prefix) {
  const auto text = util::read_file(file, 65536);
  if (!text || !text->starts_with(prefix)) return std::nullopt;
  return util::resolved(file.parent_path() / util::trim(std::string_view(*text).substr(prefix.size())));
}

std::optional<Checkout> checkout_at(const fs::path& root) {
  const fs::path dot_git = root / ".git";
  if (!util::exists(dot_git)) return std::nullopt;
  const fs::path git_dir = follow(dot_git, "gitdir:").value_or(dot_git);
  if (!util::exists(git_dir / "HEAD")) return std::nullopt;
  const auto shared = follow(git_dir / "commondir", "");
  if (shared && !util::is_directory(*shared / "objects")) return std::nullopt;  // as git does
  const bool is_submodule = git_dir != dot_git && !shared && std::ranges::count(git_dir, "modules") > 0;
  return Checkout{root, shared.value_or(git_dir), is_submodule, git_dir};
}

// The folders that git does not go up into when it looks for a repository.
std::vector<fs::path> ceiling_folders() {
  const std::string listed = util::environment("GIT_CEILING_DIRECTORIES").value_or("");
  std::vector<fs::path> folders;
  for (const auto entry : util::split(listed, ':')) {
    if (entry.starts_with('/')) folders.push_back(util::resolved(fs::path(entry) / "child").parent_path());
  }
  return folders;
}

}  // namespace

std::optional<fs::path> Checkout::main_root() const {
  if (common_dir.filename() != ".git" || common_dir.parent_path() == root) return std::nullopt;
  return common_dir.parent_path();
}

std::optional<std::string> Checkout::loose_head() const {
  constexpr std::string_view on_branch = "ref: refs/heads/";
  const auto line_of = [](const fs::path& file) {
    return std::string(util::trim(util::read_file(file, 65536).value_or("")));
  };
  std::string head = line_of(git_dir / "HEAD");
  if (head.starts_with(on_branch) && !util::contains(head, ".."))
    head = line_of(common_dir / head.substr(head.find(' ') + 1));
  const bool is_id = (head.size() == 40 || head.size() == 64) &&
                     head.find_first_not_of("0123456789abcdef") == std::string::npos;
  return is_id ? std::optional(head) : std::nullopt;
}

std::optional<Checkout> find_checkout(const fs::path& folder) {
  static const std::vector<fs::path> ceilings = ceiling_folders();
  for (fs::path at = folder;; at = at.parent_path()) {
    if (auto checkout = checkout_at(at)) return checkout;
    if (at == at.parent_path() || std::ranges::count(ceilings, at.parent_path()) > 0) return std::nullopt;
  }
}

fs::path temporary_folder_for(const fs::path& file) {
  const auto checkout = find_checkout(file.parent_path());
  return checkout ? checkout->git_dir : fs::path();
}

}  // namespace bellek::git
