#include "map/notes.hpp"

#include <algorithm>

#include "code/language.hpp"
#include "store/code_paths.hpp"
#include "store/front_matter.hpp"
#include "store/sources.hpp"
#include "util/accents.hpp"
#include "util/paths.hpp"
#include "util/text.hpp"

namespace bellek::map {
namespace {

std::vector<std::string_view> words_of(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> words;
  while (!text.empty()) {
    const std::string_view word = text.substr(0, text.find_first_of(separators));
    if (!word.empty()) words.push_back(word);
    text.remove_prefix(std::min(text.size(), word.size() + 1));
  }
  return words;
}

// In the front matter, and on a line of its own under a rule's heading.
std::vector<std::string> globs_in(std::string_view text, store::Kind kind) {
  const bool is_rule = kind == store::Kind::rule;
  if (!is_rule && !util::contains(text, "aths:")) return {};
  const auto front_matter = store::parse_front_matter(text);
  std::vector<std::string> lists = front_matter.list("paths");
  if (is_rule) std::ranges::move(store::path_lines(text.substr(front_matter.end)), std::back_inserter(lists));
  return store::path_globs(lists);
}

}  // namespace

Notes::Notes(const Scope& scope) {
  std::vector<fs::path> seen;
  for (const Root& root : scope.roots) {
    // In a repository of several projects, the nearest store is the one that counts.
    const auto project =
        store::find_project(util::is_within(scope.start, root.folder) ? scope.start : root.folder);
    if (!project || std::ranges::count(seen, project->root) > 0) continue;
    seen.push_back(project->root);
    // A linked worktree with no store has the main one's, whose paths are also its own.
    const bool is_main_worktree = root.git_dir == project->root / ".git";
    add_store(*project, is_main_worktree ? root.prefix : scope.shown(project->root, "."));
  }
}

void Notes::add_store(const store::Project& project, const std::string& prefix) {
  for (const auto& page : store::list_pages(project, store::load_config(project)).pages) {
    if (page.expired || (!store::is_truth(page.kind) && page.kind != store::Kind::decision)) continue;
    const auto text = store::read_page(project, page.path, page.kind);
    if (text)
      add_page(page.path.starts_with('/') ? page.path : util::join_path(prefix, page.path), prefix, *text,
               page.kind);
  }
}

void Notes::add_page(const std::string& page, const std::string& prefix, std::string_view text,
                     store::Kind kind) {
  const auto claim = [&](std::string_view pattern) {
    const std::string glob = util::composed(util::join_path(prefix, pattern));
    m_claims.push_back({glob, glob.substr(0, glob.find_first_of("*?[")), page});
  };
  for (const auto& glob : globs_in(text, kind)) claim(glob);
  for (auto word : words_of(text, " \t\n`\"'()[]<>,;:#")) {
    word = word.substr(0, word.find_last_not_of('.') + 1);
    if (code::language_of(word) != nullptr && !util::contains(word, "*")) claim(word);
  }
}

std::vector<std::string> Notes::about(std::string_view path) const {
  const std::string name = util::composed(path);
  std::vector<std::string> pages;
  for (const auto& [glob, start, page] : m_claims) {
    if (!util::is_under(name, util::folder_of(start)) ||
        (glob == start ? glob != name : !util::path_matches(glob, name)))
      continue;
    if (pages.empty() || pages.back() != page) pages.push_back(page);
  }
  return pages;
}

}  // namespace bellek::map
