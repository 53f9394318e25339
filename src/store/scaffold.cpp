#include "store/scaffold.hpp"

#include <algorithm>
#include <array>

#include "git/repository.hpp"
#include "git/sparse.hpp"
#include "util/paths.hpp"
#include "util/text.hpp"

namespace bellek::store {
namespace {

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
