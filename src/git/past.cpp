// The questions of Repository about what is ignored, and about what files used to hold.
#include "git/repository.hpp"

#include "git/output.hpp"
#include "util/pattern.hpp"
#include "util/text.hpp"

namespace bellek::git {
namespace {

constexpr size_t k_searched_commits = 1000;

}  // namespace

Result<bool> Repository::ignores(const fs::path& file) const {
  const auto matched = ask({"--no-literal-pathspecs", "check-ignore", "--quiet", "--", file.string()});
  if (!matched && matched.error().fault != Fault::missing) return tl::unexpected(matched.error());
  return matched.has_value();
}

Result<std::vector<std::string>> Repository::ignored_files(std::span<const fs::path> folders) const {
  Words arguments{"ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--"};
  arguments.insert(arguments.end(), folders.begin(), folders.end());
  const std::string output = TRY(ask(arguments));
  const auto paths = fields(output);
  return Words(paths.begin(), paths.end());
}

Result<std::vector<FileVersion>> Repository::versions(const std::string& path) const {
  const std::string output =
      TRY(ask({"log", "-z", "--format=", "--raw", "--no-abbrev", "--no-renames", "--no-show-signature",
               "--diff-filter=d", fmt::format("--max-count={}", k_searched_commits), "--all", "--", path}));
  // Each is ":mode mode blob blob status" and then the path.
  const auto parts = fields(output);
  std::vector<FileVersion> found;
  for (size_t at = 0; at + 1 < parts.size(); at += 2) {
    if (const auto words = util::split(parts[at], ' '); words.size() == 5)
      found.push_back({std::string(parts[at + 1]), std::string(words[3])});
  }
  return found;
}

Result<std::string> Repository::contents_of(const FileVersion& version) const {
  return ask({"cat-file", "blob", version.blob});
}

Result<std::string> Repository::last_change(const std::string& path) const {
  std::string id(util::trim(TRY(ask({"rev-list", "--max-count=1", "HEAD", "--", path}))));
  if (id.empty()) return fail(Fault::missing, "no commit holds {}", path);
  return id;
}

Result<std::vector<std::pair<std::string, std::string>>> Repository::reverts(std::int64_t since) const {
  const std::string output =
      TRY(ask({"log", "-z", "--format=%H %B", "--no-show-signature", "--fixed-strings",
               "--grep=This reverts commit", fmt::format("--since=@{}", since), "HEAD", "--"}));
  static const util::Pattern reverted(R"(This reverts commit \K[0-9a-f]{7,64})");
  std::vector<std::pair<std::string, std::string>> found;
  for (const auto commit : fields(output)) {
    for (const auto id : reverted.find_all(commit))
      found.emplace_back(commit.substr(0, commit.find(' ')), id);
  }
  return found;
}

}  // namespace bellek::git
