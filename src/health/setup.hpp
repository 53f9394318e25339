#pragma once

#include "clients/setup.hpp"
#include "health/maintenance.hpp"
#include "learning/import.hpp"

// `init` and `setup-hooks`. Running either a second time changes nothing.
namespace bellek::health {

struct SetupRequest {
  std::vector<const clients::Client*> clients;  // empty for those that are present
  clients::Scope scope = clients::Scope::user;
  bool remove = false;
  bool dry_run = false;
};

struct ClientSetup {
  const clients::Client* client;
  clients::SetupReport report;
};

// Installs or removes bellek's hooks, skills, MCP server and permissions.
std::vector<ClientSetup> setup_hooks(const fs::path& folder, const SetupRequest& request,
                                     const clients::OwnOperations& operations);

struct InitRequest {
  bool hooks = true;
  bool download = true;
};

struct NewStore {
  store::Project project;
  std::vector<std::string> written;
  std::vector<std::string> warnings;
  std::vector<std::string> faults;  // of the index blocks that could not be written
};

struct Connections {
  // The clients that the project's own settings or the plugin connect already, each with that file.
  std::vector<std::pair<const clients::Client*, fs::path>> connected;
  std::vector<ClientSetup> set_up;
};

// The steps of `init`, in order. One that was not asked for has no value.
struct InitReport {
  NewStore store;
  std::optional<Connections> clients;
  std::optional<Result<ReadyModel>> model;
  Result<Indexed> index;
  learning::ImportOffer imports;
};

// Makes the store and its index blocks, connects the clients, gets the model and indexes. Once the store is
// there, a step that fails does not stop the later ones.
Result<InitReport> init(const fs::path& folder, const InitRequest& request,
                        const clients::OwnOperations& operations, const util::Progress& progress);

}  // namespace bellek::health
