#include "git/repository.hpp"

#include <algorithm>
#include <charconv>

#include "util/process.hpp"
#include "util/text.hpp"

namespace bellek::git {
namespace {

// Keeps a command line well inside every system's limit.
constexpr size_t k_ids_at_once = 1500;

std::vector<std::string_view> fields(std::string_view output, char separator = '\0') {
  auto all = util::split(output, separator);
  std::erase(all, "");
  return all;
}

template <typename Number>
Number number_at(std::string_view text, Number otherwise = 0) {
  std::from_chars(text.begin(), text.end(), otherwise);
  return otherwise;
}

// "@@ -3,2 +4,5 @@"
LineRange range_of(std::string_view hunk) {
  hunk.remove_prefix(hunk.find('+') + 1);
  hunk = hunk.substr(0, hunk.find(' '));
  const size_t comma = hunk.find(',');
  return {number_at<std::uint32_t>(hunk),
          comma == std::string_view::npos ? 1 : number_at<std::uint32_t>(hunk.substr(comma + 1))};
}

// git writes an unusual name as a C string.
std::string unquoted(std::string_view name) {
  if (!name.starts_with('"')) return std::string(name);
  constexpr std::string_view letters = "abtnvfr";  // from \a, in the order of their codes
  std::string plain;
  for (size_t at = 1; at + 1 < name.size(); ++at) {
    char c = name[at];
    if (c == '\\') {
      c = name[++at];
      if (const size_t letter = letters.find(c); letter != std::string_view::npos) {
        c = static_cast<char>('\a' + letter);
      } else if (c >= '0' && c <= '3' && at + 2 < name.size()) {
        c = static_cast<char>((c - '0') * 64 + (name[at + 1] - '0') * 8 + (name[at + 2] - '0'));
        at += 2;
      }
    }
    plain += c;
  }
  return plain;
}

// Each commit is "\0/time message\0" and then "path\0" for each file. No path starts with a slash.
void parse_log(std::string_view output, std::vector<Commit>& commits) {
  for (std::string_view field : fields(output)) {
    if (field.starts_with('/')) {
      commits.push_back(
          {number_at<std::int64_t>(field.substr(1)), std::string(field.substr(field.find(' ') + 1))});
    } else if (!commits.empty()) {
      if (commits.back().paths.empty() && field.starts_with('\n')) field.remove_prefix(1);
      if (!field.empty()) commits.back().paths.emplace_back(field);
    }
  }
}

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
  std::vector<ListedFile> listed;
  for (const auto entry : fields(output)) {
    // A file in conflict is listed once for each side.
    if (entry.size() > 2 && (listed.empty() || listed.back().path != entry.substr(2)))
      listed.push_back({std::string(entry.substr(2)), entry[0] != '?'});
  }
  return listed;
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
  Words paths;
  for (const auto entry : fields(output)) paths.emplace_back(entry.substr(std::min<size_t>(3, entry.size())));
  return paths;
}

Result<std::vector<FileChange>> Repository::changes_since(const std::string& commit) const {
  const std::string patch = TRY(ask({"diff-index", "--patch", "--unified=0", "--no-renames", "--no-ext-diff",
                                     "--no-textconv", "--ignore-submodules=all", "--no-prefix", commit, "--"},
                                    TRY(without_filters())));
  std::vector<FileChange> changes;
  for (const auto line : util::split(patch, '\n')) {
    constexpr std::string_view heading = "diff --git ";
    // With no prefixes and no renames, the heading is one name twice.
    if (line.starts_with(heading))
      changes.push_back({unquoted(line.substr(heading.size(), (line.size() - heading.size()) / 2))});
    if (line.starts_with("@@ ") && !changes.empty()) changes.back().lines.push_back(range_of(line));
  }
  return changes;
}

Result<std::string> Repository::file_at(const std::string& commit, std::string_view path) const {
  return ask({"cat-file", "blob", fmt::format("{}:{}", commit, path)});
}

}  // namespace bellek::git
