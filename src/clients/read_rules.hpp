#pragma once

#include <functional>
#include <span>

#include "clients/client.hpp"
#include "util/paths.hpp"

namespace bellek::clients {

// The files that the clients' settings keep from their agents.
//
// Each client's Installer translates its own kinds of rule into lists of patterns in the style of .gitignore.
// Within one list, a later pattern can allow what an earlier one denied. No list can allow what another list
// denies. A rule that patterns cannot express is added as a function.
//
// bellek cannot ask the person, so a rule that would ask denies. Letter case is ignored, as Claude Code and
// Gemini CLI ignore it. Threads may share a finished object.
class ReadRules {
 public:
  // The settings in each of `folders` count, with their relative patterns taken from each in turn: what is
  // denied in one worktree is denied in the others. There must be at least one folder.
  ReadRules(std::span<const Client* const> clients, std::span<const fs::path> folders);

  // `path` is absolute. Links in it are not followed.
  bool denies(std::string_view path) const;

  class List {
   public:
    // As in .gitignore, nothing below a denied folder can be allowed again, unless `deepest_decides`.
    explicit List(bool deepest_decides) : m_deepest_decides(deepest_decides) {}

    // `pattern` is as in .gitignore, in the folder `base`.
    void add(const fs::path& base, std::string_view pattern, bool denies);
    // `glob` is an absolute path or pattern, which may lead through a link.
    void add_absolute(const fs::path& glob, bool denies);
    void add_ignore_file(const fs::path& base, const fs::path& file);

   private:
    friend ReadRules;
    bool denies(std::string_view path) const;

    util::PathRules m_patterns;
    bool m_deepest_decides;
  };
  using Denies = std::function<bool(std::string_view path)>;

  void add(List list) { m_lists.push_back(std::move(list)); }
  void add(Denies rule) { m_functions.push_back(std::move(rule)); }

 private:
  std::vector<List> m_lists;
  std::vector<Denies> m_functions;
};

// The further folders that the person's own settings, and never a project's, open to the client's agent.
std::vector<fs::path> added_folders(const Client& client);

}  // namespace bellek::clients
