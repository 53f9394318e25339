#pragma once

#include "health/setup.hpp"

namespace bellek::health {

struct Repairs {
  std::vector<std::string> fixed;
  std::vector<ClientSetup> reconnected;
  std::vector<std::string> warnings;
  std::vector<std::string> faults;  // what could not be mended
};

// `doctor --fix`. It mends what is bellek's own: the index blocks, the index, a damaged model or database,
// entries that git lost or doubled, hooks that were installed, and the count of failures.
Repairs repair(const Workspace& workspace, const clients::OwnOperations& operations,
               const util::Progress& progress);

}  // namespace bellek::health
