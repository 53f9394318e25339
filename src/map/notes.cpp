#include "map/notes.hpp"

#include <algorithm>
#include <set>

#include "code/language.hpp"
#include "store/code_paths.hpp"
#include "store/front_matter.hpp"
#include "store/sources.hpp"
#include "util/hash.hpp"
#include "util/paths.hpp"
#include "util/sections.hpp"
#include "util/segments.hpp"
#include "util/text.hpp"
#include "workspace/workspace.hpp"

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

// What some pages are about, with a row for each. Paths are hashed, so none of a page's prose is cached.
struct ClaimsBuilder {
  void add(std::string_view text, store::Kind kind, const std::string& prefix) {
    const auto in_scope = [&](std::string_view path) {
      return util::composed(util::join_path(prefix, path));
    };
    std::vector<std::uint64_t> named;
    for (auto word : words_of(text, " \t\n`\"'()[]<>,;:#")) {
      word = word.substr(0, word.find_last_not_of('.') + 1);
      if (util::contains(word, ".") && code::language_of(word) != nullptr)
        named.push_back(util::hash(in_scope(word)));
    }
    paths.add(named);
    std::string lines;
    for (const auto& glob : globs_in(text, kind)) lines += in_scope(glob) + '\n';
    globs.add(lines);
  }

  util::ListsBuilder<std::uint64_t> paths;
  util::ListsBuilder<char> globs;
};

struct Claims {
  explicit Claims(util::SectionReader reader) : paths(reader), globs(reader) {}

  util::Lists<std::uint64_t> paths;
  util::Lists<char> globs;
};

util::Segments claims_of(const store::Project& project, const std::vector<store::PageFile>& pages,
                         const std::string& prefix, const fs::path& cache) {
  const std::uint64_t seed = util::hash(prefix);
  std::vector<util::Segments::Item> items;
  items.reserve(pages.size());
  for (const auto& page : pages) {
    const std::uint64_t version = page.stamp + static_cast<std::uint64_t>(page.kind);
    items.push_back({util::hash(page.path, seed + version), page.size});
  }
  const auto make = [&](std::span<const size_t> batch, util::SectionWriter& writer) {
    ClaimsBuilder claims;
    bool is_settled = true;
    for (const size_t item : batch) {
      const store::PageFile& page = pages[item];
      const auto text = store::read_page(project, page.path, page.kind);
      claims.add(text ? std::string_view(*text) : "", page.kind, prefix);
      const bool may_pass = !text && text.error().fault != Fault::invalid;
      is_settled = is_settled && page.stamp != 0 && !may_pass;
    }
    claims.paths.write(writer);
    claims.globs.write(writer);
    return is_settled;
  };
  return util::Segments::update({cache / "notes", 0, 1, 1, make}, items);
}

std::uint64_t lookup_key_of(std::string_view glob) {
  const size_t wildcard = glob.find_first_of("*?[");
  return util::hash(wildcard == std::string_view::npos ? glob : util::folder_of(glob.substr(0, wildcard)));
}

}  // namespace

Notes::Notes(const Scope& scope) {
  std::vector<fs::path> seen;
  for (const Root& root : scope.roots) {
    // In a repository of several projects, the nearest store is the one that counts.
    auto project = store::find_project(util::is_within(scope.start, root.folder) ? scope.start : root.folder);
    if (!project || std::ranges::count(seen, project->root) > 0) continue;
    seen.push_back(project->root);
    project->withholds = root.withholds;
    project->client_folders = client_folders();
    // A linked worktree with no store has the main one's, whose paths are also its own.
    const bool is_main_worktree = root.git_dir == project->root / ".git";
    add_store(*project, is_main_worktree ? root.prefix : scope.shown(project->root, "."), root.cache);
  }
  std::ranges::sort(m_claims, {}, &Claim::key);
}

void Notes::add_store(const store::Project& project, const std::string& prefix, const fs::path& cache) {
  auto pages = store::list_pages(project, store::load_config(project)).pages;
  std::erase_if(pages, [&](const store::PageFile& page) {
    return page.expired || (!store::is_truth(page.kind) && page.kind != store::Kind::decision) ||
           store::is_withheld(project, page);
  });
  const util::Segments found = claims_of(project.whole(), pages, prefix, cache);
  for (size_t item = 0; item < pages.size(); ++item) {
    const auto page = static_cast<std::uint32_t>(m_pages.size());
    const std::string& path = pages[item].path;
    m_pages.push_back(path.starts_with('/') ? path : util::join_path(prefix, path));
    const auto [segment, position] = found.slots[item];
    const Claims claims(found.segments[segment].payload);
    for (const std::uint64_t named : claims.paths[position]) m_claims.push_back({named, page});
    const auto globs = claims.globs[position];
    for (const auto glob : util::lines({globs.data(), globs.size()}))
      m_claims.push_back({lookup_key_of(glob), page, std::string(glob)});
  }
}

std::vector<std::string> Notes::about(std::string_view path) const {
  const std::string name = util::composed(path);
  std::set<std::uint32_t> found;
  for (std::string_view key = name;; key = util::folder_of(key)) {
    for (const Claim& claim : std::ranges::equal_range(m_claims, util::hash(key), {}, &Claim::key)) {
      if (claim.glob.empty() ? key == name : util::path_matches(claim.glob, name)) found.insert(claim.page);
    }
    if (key.empty()) break;
  }
  std::vector<std::string> pages;
  pages.reserve(found.size());
  for (const std::uint32_t page : found) pages.push_back(m_pages[page]);
  return pages;
}

}  // namespace bellek::map
