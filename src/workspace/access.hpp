#pragma once

#include <vector>

#include "clients/client.hpp"
#include "store/project.hpp"

namespace bellek {

// What the caller of an operation may reach.
//
// The clients run bellek's commands and tools without asking, and outside any sandbox, so bellek must not
// be a way round their own limits. A person may reach anything. An agent stays within the repository where
// its conversation started, that repository's worktrees, and the folders that the person has named in their
// own settings. There it is shown nothing from a file that its client's settings deny.
//
// Both checks are made on the folders and files that an operation has resolved and is about to use, so it
// does not matter how a call spelled them.
class Access {
 public:
  // A person's.
  Access() = default;
  // An agent's, whose conversation started in `start`. The settings of all of `clients` apply.
  Access(std::vector<const clients::Client*> clients, const fs::path& start);
  // That of whoever runs this command.
  static Access of_shell();

  bool is_agent() const { return !m_clients.empty(); }

  // Refuses a path that leads out of reach. It need not exist.
  Result<> check(const fs::path& path) const;
  // Refuses a file that the client denies, wherever it lies.
  Result<> check_not_denied(const fs::path& file) const;
  // For the files of the project or repository at `root`. The settings are read when it is first called.
  store::Withheld withheld_in(const fs::path& root) const;

 private:
  std::vector<const clients::Client*> m_clients;
  fs::path m_start;
};

}  // namespace bellek
