#pragma once

#include <span>

#include "clients/client.hpp"
#include "util/paths.hpp"
#include "util/pattern.hpp"

namespace bellek::clients {

// The files that a client's settings keep from its agent.
//
//   Claude Code   Read rules in permissions.deny and permissions.ask, in every scope
//   Codex         The denied paths of the default permission profile, and the managed deny_read
//   Gemini CLI    .geminiignore, the custom ignore files, and the policies that refuse read_file some paths
//
// bellek cannot ask the person, so a rule that would ask denies. Letter case is ignored, as Claude Code and
// Gemini CLI ignore it. Threads may share a finished object.
class ReadRules {
 public:
  // The settings in each of `folders` count, with their relative patterns taken from each in turn: what is
  // denied in one worktree is denied in the others.
  ReadRules(std::span<const Client* const> clients, std::span<const fs::path> folders);

  // `path` is absolute. Links in it are not followed.
  bool denies(std::string_view path) const;

  // For the clients' readers: patterns that can undo one another, and no others.
  class List {
   public:
    // As in .gitignore, nothing below a denied folder can be allowed again, unless `deepest_decides`.
    explicit List(bool deepest_decides) : m_deepest_decides(deepest_decides) {}

    // `pattern` is as in .gitignore, in the folder `base`.
    void add(const fs::path& base, std::string_view pattern, bool denies);
    // For an absolute path or glob, which may lead through a link.
    void add_absolute(const fs::path& glob, bool denies);
    void add_ignore_file(const fs::path& base, const fs::path& file);

   private:
    friend ReadRules;
    bool denies(std::string_view path) const;

    util::PathRules m_patterns;
    bool m_deepest_decides;
  };
  void add(List list) { m_lists.push_back(std::move(list)); }
  // A regular expression for the arguments of Gemini CLI's read_file, as JSON. A faulty one denies nothing.
  void add_arguments_pattern(std::string_view source);

 private:
  bool denies_arguments(std::string_view path) const;

  std::vector<fs::path> m_folders;
  std::vector<List> m_lists;
  std::vector<util::Pattern> m_argument_patterns;
};

void read_claude_denials(std::span<const fs::path> folders, ReadRules& rules);
void read_codex_denials(std::span<const fs::path> folders, ReadRules& rules);
void read_gemini_denials(std::span<const fs::path> folders, ReadRules& rules);

// The further folders that the person's own settings, and never a project's, open to the client's agent.
std::vector<fs::path> added_folders(const Client& client);

}  // namespace bellek::clients
