#pragma once

#include "clients/setup.hpp"
#include "util/console.hpp"
#include "workspace/output.hpp"

namespace bellek::health {

struct InitRequest {
  bool hooks = true;
  bool download = true;
};

// Makes the store and its index blocks, binds the clients, gets the model and indexes. A step that
// fails is a finding, and the later ones still run. A second call changes nothing.
Result<Output> init(const fs::path& folder, const InitRequest& request, const util::Progress& progress);

struct SetupRequest {
  std::vector<const clients::Client*> clients;  // empty for those that are present
  clients::Scope scope = clients::Scope::user;
  bool remove = false;
  bool dry_run = false;
  bool is_brief = false;  // a line for each client, not for each change
};

Result<Output> setup_hooks(const fs::path& folder, const SetupRequest& request);

}  // namespace bellek::health
