// What the store's history asks of git.
#include "git/repository.hpp"
#include "util/text.hpp"

namespace bellek::git {

Result<std::string> Repository::fork_point(std::string_view revision) const {
  const std::string commit = TRY(resolve(revision));
  return std::string(util::trim(ask({"merge-base", commit, "HEAD"}).value_or(commit)));
}

Result<std::vector<std::string>> Repository::altered_since(const std::string& commit,
                                                           const std::string& path) const {
  const auto names =
      TRY(ask({"diff-index", "--name-only", "-z", "--no-renames", "--diff-filter=a", commit, "--", path},
              TRY(without_filters())));
  const auto parts = util::split(names, '\0');
  return Words(parts.begin(), parts.end() - 1);
}

Result<std::string> Repository::patches(std::span<const std::string> refs, const std::string& path,
                                        std::int64_t since) const {
  Words arguments{"log",
                  "-p",
                  "-U0",
                  "--format=",
                  "--text",
                  "--full-history",
                  "--no-ext-diff",
                  "--no-textconv",
                  "--no-show-signature",
                  "--no-color",
                  fmt::format("--since=@{}", since)};
  arguments.insert(arguments.end(), refs.begin(), refs.end());
  arguments.insert(arguments.end(), {"--", path});
  return ask(arguments);
}

std::vector<fs::path> Repository::worktrees() const {
  constexpr std::string_view label = "worktree ";
  const std::string listing = ask({"worktree", "list", "--porcelain"}).value_or("");
  std::vector<fs::path> roots;
  for (const auto line : util::lines(listing)) {
    if (line.starts_with(label)) roots.emplace_back(line.substr(label.size()));
  }
  return roots;
}

}  // namespace bellek::git
