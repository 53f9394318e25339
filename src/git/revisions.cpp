#include "git/revisions.hpp"

#include "util/process.hpp"
#include "util/text.hpp"

namespace bellek::git {
namespace {

Result<std::string> run_git(const fs::path& folder, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(),
                   {"git", "--no-optional-locks", "-c", "core.fsmonitor=false", "-C", folder.string()});
  auto finished = TRY(util::run(arguments));
  if (finished.status != 0) return fail(Fault::system, "git: {}", util::one_line(finished.errors));
  return std::move(finished.output);
}

Result<std::string> commit_named(const fs::path& folder, const std::string& name) {
  const auto id =
      run_git(folder, {"rev-parse", "--verify", "--quiet", "--end-of-options", name + "^{commit}"});
  if (!id) return fail(Fault::invalid, "'{}' names no commit here", name);
  return std::string(util::trim(*id));
}

}  // namespace

bool is_commit(const fs::path& folder, const std::string& name) {
  return commit_named(folder, name).has_value();
}

Result<std::string> fork_point(const fs::path& folder, const std::string& revision) {
  const std::string commit = TRY(commit_named(folder, revision));
  return std::string(util::trim(run_git(folder, {"merge-base", commit, "HEAD"}).value_or(commit)));
}

Result<std::vector<std::string>> altered_since(const fs::path& folder, const std::string& commit,
                                               const std::string& path) {
  const auto names = TRY(run_git(folder, {"diff", "--name-only", "-z", "--relative", "--no-renames",
                                          "--diff-filter=a", commit, "--", path}));
  const auto parts = util::split(names, '\0');
  return std::vector<std::string>(parts.begin(), parts.end() - 1);
}

Result<std::string> file_at(const fs::path& folder, const std::string& commit, const std::string& path) {
  return run_git(folder, {"cat-file", "blob", commit + ":./" + path});
}

Result<std::string> patches(const fs::path& folder, std::span<const std::string> refs,
                            const std::string& path, std::int64_t since) {
  std::vector<std::string> arguments{"log",
                                     "-p",
                                     "-U0",
                                     "--format=",
                                     "--full-history",
                                     "--no-ext-diff",
                                     "--no-textconv",
                                     "--no-show-signature",
                                     fmt::format("--since=@{}", since)};
  arguments.insert(arguments.end(), refs.begin(), refs.end());
  arguments.insert(arguments.end(), {"--", path});
  return run_git(folder, std::move(arguments));
}

std::vector<fs::path> worktrees(const fs::path& folder) {
  constexpr std::string_view label = "worktree ";
  const std::string listing = run_git(folder, {"worktree", "list", "--porcelain"}).value_or("");
  std::vector<fs::path> roots;
  for (const auto line : util::lines(listing)) {
    if (line.starts_with(label)) roots.emplace_back(line.substr(label.size()));
  }
  return roots;
}

}  // namespace bellek::git
