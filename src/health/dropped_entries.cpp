#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "health/recovery.hpp"
#include "util/clock.hpp"
#include "util/paths.hpp"
#include "util/pattern.hpp"
#include "util/text.hpp"

namespace bellek::health {
namespace {

constexpr std::int64_t k_searched_seconds = std::int64_t{90} * 24 * 3600;

struct Mention {
  std::string_view id;
  std::string_view commit;
  std::string file;  // relative to the store
  bool is_removal = false;
};

// The id in an entry's first or last line, or nothing.
std::string_view id_in(std::string_view line) {
  static const util::Pattern id(R"((?:<!-- (?:end )?|^.- (?:\d\d:\d\d )?\[)\K[0-9a-f]{10}(?=[ \]]))",
                                util::Pattern::Engine::native);
  return id.find(line).value_or("");
}

// For each entry, the newest commit that added, changed or removed it.
std::vector<Mention> latest_mentions(std::string_view patches) {
  std::vector<Mention> mentions;
  std::set<std::string_view> seen;
  Mention place;
  for (const auto line : util::lines(patches)) {
    if (line.starts_with("commit ")) {
      place.commit = line.substr(line.find(' ') + 1);
    } else if (line.starts_with("+++ ")) {
      const std::string name(util::file_name_of(line.substr(0, line.find_last_not_of("\"\t") + 1)));
      place.file = name == "decisions.md" ? name : "journal/" + name;
    } else if (place.id = id_in(line); !place.id.empty() && seen.insert(place.id).second) {
      place.is_removal = line.starts_with('-');
      mentions.push_back(place);
    }
  }
  return mentions;
}

// Each entry's text by its id, in files as they are now or were in a commit.
class Versions {
 public:
  using Entries = std::map<std::string, std::string, std::less<>>;

  explicit Versions(const Workspace& workspace)
      : m_project(workspace.project()), m_repository(workspace.repository()) {}

  // The working tree's if `commit` is empty.
  const Entries& at(std::string_view commit, const std::string& file) {
    const auto [found, is_new] = m_read.try_emplace(fmt::format("{}:{}", commit, file));
    if (!is_new) return found->second;
    const std::string text = text_at(commit, m_project.store() / file).value_or("");
    const auto kind = file.starts_with("journal/") ? store::Kind::journal : store::Kind::decision;
    for (const auto& entry : store::parse_entries(file, text, kind))
      found->second.emplace(entry.marks.id, text.substr(entry.begin, entry.end - entry.begin) + '\n');
    return found->second;
  }

 private:
  Result<std::string> text_at(std::string_view commit, const fs::path& path) const {
    if (commit.empty()) return store::read_page(m_project, m_project.display(path), store::Kind::journal);
    const std::string inner = path.lexically_relative(m_repository.root());
    return util::as_text(TRY(m_repository.file_at(std::string(commit), inner)), path);
  }

  const store::Project& m_project;
  git::Repository m_repository;
  std::map<std::string, Entries> m_read;
};

std::string recent_patches(const Workspace& workspace, const char* history) {
  const std::array<std::string, 3> commits{"--format=commit %H", "--no-merges", "HEAD"};
  return workspace.repository()
      .patches(commits, (workspace.project().store() / history).string(), util::now() - k_searched_seconds)
      .value_or("");
}

// Those that a commit removed, and a merge with a branch that added to the same file brought back.
std::vector<RevertedEntry> removed_entries(const Workspace& workspace, Versions& versions) {
  std::vector<RevertedEntry> back;
  for (const char* history : {"journal", "decisions.md"}) {
    const std::string patches = recent_patches(workspace, history);
    for (const auto& [id, commit, file, is_removal] : latest_mentions(patches)) {
      if (is_removal && versions.at("", file).contains(id) && !versions.at(commit, file).contains(id))
        back.push_back({std::string(id), file, std::string(commit)});
    }
  }
  return back;
}

}  // namespace

std::vector<store::NewEntry> dropped_entries(const Workspace& workspace) {
  Versions versions(workspace);
  std::vector<store::NewEntry> dropped;
  for (const char* history : {"journal", "decisions.md"}) {
    const std::string patches = recent_patches(workspace, history);
    for (const auto& [id, commit, file, is_removal] : latest_mentions(patches)) {
      const auto& now = versions.at("", file);
      if (now.empty() || now.contains(id) || versions.at("HEAD", file).contains(id)) continue;
      const auto& then = versions.at(commit, file);
      if (const auto found = then.find(id); found != then.end())
        dropped.push_back({found->first, file, found->second});
    }
  }
  return dropped;
}

std::vector<RevertedEntry> reverted_entries(const Workspace& workspace) {
  const git::Repository repository = workspace.repository();
  const auto reverts = repository.reverts(util::now() - k_searched_seconds);
  if (!reverts) return {};
  Versions versions(workspace);
  std::set<std::string> undone;
  std::vector<RevertedEntry> left = removed_entries(workspace, versions);
  for (const auto& [revert, named] : *reverts) {
    const auto commit =
        undone.contains(revert) ? fail(Fault::missing, "reverted in turn") : repository.resolve(named);
    if (!commit) continue;
    undone.insert(*commit);
    const std::array<std::string, 4> only_it{"--no-walk", "-m", "--first-parent", *commit};
    for (const char* history : {"journal", "decisions.md"}) {
      const std::string patch =
          repository.patches(only_it, (workspace.project().store() / history).string(), 1).value_or("");
      for (const auto& [id, no_commit, file, is_removal] : latest_mentions(patch)) {
        const auto& now = versions.at("", file);
        const auto entry = now.find(id);
        if (entry != now.end() && !store::is_redaction_stub(entry->second) &&
            !versions.at(*commit + "^", file).contains(id))
          left.push_back({std::string(id), file, *commit});
      }
    }
  }
  return left;
}

}  // namespace bellek::health
