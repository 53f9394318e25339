#include "git/repository.hpp"

#include <algorithm>

#include "git/output.hpp"
#include "util/process.hpp"
#include "util/text.hpp"

namespace bellek::git {
namespace {

// Keeps a command line well inside every system's limit.
constexpr size_t k_ids_at_once = 1500;

}  // namespace

Result<std::string> Repository::ask(const Words& arguments, const Words& variables) const {
  // Inside one of git's own hooks the first four name some other repository.
  Words command{"/usr/bin/env",
                "-u",
                "GIT_DIR",
                "-u",
                "GIT_WORK_TREE",
                "-u",
                "GIT_INDEX_FILE",
                "-u",
                "GIT_COMMON_DIR",
                "GIT_OPTIONAL_LOCKS=0",
                "GIT_NO_LAZY_FETCH=1",
                "GIT_ALLOW_PROTOCOL=none"};
  command.insert(command.end(), variables.begin(), variables.end());
  command.insert(command.end(),
                 {"git", "-C", m_root.string(), "--work-tree=.", "--no-pager", "-c", "core.fsmonitor=", "-c",
                  "core.hooksPath=/dev/null", "-c", "log.showRoot=true"});
  command.insert(command.end(), arguments.begin(), arguments.end());
  util::Finished finished = TRY(util::run(command));
  if (finished.status == 0) return std::move(finished.output);
  return fail(finished.status == 1 ? Fault::missing : Fault::system, "git {} failed in {}: {}",
              arguments.front(), m_root.string(), util::one_line(finished.errors));
}

// To compare a file with the index, git would run it through its clean filter.
Result<Repository::Words> Repository::without_filters() const {
  const auto keys = ask({"config", "-z", "--name-only", "--get-regexp", "^filter\\."});
  if (!keys && keys.error().fault != Fault::missing) return tl::unexpected(keys.error());
  const std::string listed = keys.value_or("");
  Words variables;
  size_t count = 0;
  for (const auto key : fields(listed)) {
    variables.push_back(fmt::format("GIT_CONFIG_KEY_{}={}", count, key));
    variables.push_back(fmt::format("GIT_CONFIG_VALUE_{}=", count++));
  }
  if (count > 0) variables.push_back(fmt::format("GIT_CONFIG_COUNT={}", count));
  return variables;
}

Result<std::vector<ListedFile>> Repository::files() const {
  const std::string output = TRY(ask({"ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard"}));
  return parse_files(output);
}

Result<std::string> Repository::resolve(std::string_view revision) const {
  const auto id =
      ask({"rev-parse", "--quiet", "--verify", "--end-of-options", fmt::format("{}^{{commit}}", revision)});
  if (!id) return fail(Fault::missing, "{} names no commit in {}", revision, m_root.string());
  return std::string(util::trim(*id));
}

Result<std::vector<std::string>> Repository::ancestors(const std::string& commit, size_t limit) const {
  const std::string output =
      TRY(ask({"rev-list", "--no-merges", "--parents", fmt::format("--max-count={}", limit), commit, "--"}));
  const auto lines = fields(output, '\n');
  return Words(lines.begin(), lines.end());
}

Result<std::vector<Commit>> Repository::commits(std::span<const std::string> ids) const {
  std::vector<Commit> found;
  for (size_t first = 0; first < ids.size(); first += k_ids_at_once) {
    Words arguments{"log",           "--no-walk=unsorted", "-z",
                    "--name-only",   "--no-renames",       "--no-show-signature",
                    "--no-notes",    "--no-color",         "--no-ext-diff",
                    "--no-textconv", "--encoding=UTF-8",   "--format=%x00/%ct %B"};
    std::ranges::copy(ids.subspan(first, std::min(k_ids_at_once, ids.size() - first)),
                      std::back_inserter(arguments));
    arguments.emplace_back("--");
    parse_log(TRY(ask(arguments)), found);
  }
  if (found.size() != ids.size())
    return fail(Fault::system, "cannot read the history of {}", m_root.string());
  return found;
}

Result<std::vector<std::string>> Repository::modified() const {
  const std::string output = TRY(
      ask({"status", "--porcelain", "-z", "--untracked-files=no", "--no-renames", "--ignore-submodules=all"},
          TRY(without_filters())));
  return parse_status(output);
}

Result<std::vector<FileChange>> Repository::changes_since(const std::string& commit) const {
  const std::string patch = TRY(ask({"diff-index", "--patch", "--unified=0", "--no-renames", "--no-ext-diff",
                                     "--no-textconv", "--ignore-submodules=all", "--no-prefix", commit, "--"},
                                    TRY(without_filters())));
  return parse_patch(patch);
}

Result<std::string> Repository::file_at(const std::string& commit, std::string_view path) const {
  return ask({"cat-file", "blob", fmt::format("{}:{}", commit, path)});
}

}  // namespace bellek::git
