#include "health/setup.hpp"

#include <algorithm>
#include <set>

#include "git/checkout.hpp"
#include "learning/generated_blocks.hpp"
#include "map/operations.hpp"
#include "store/project.hpp"
#include "util/environment.hpp"
#include "util/process.hpp"

namespace bellek::health {
namespace {

Result<store::Project> project_for_init(const fs::path& folder) {
  // An empty store of its own would hide the main worktree's from this one.
  const auto checkout = git::find_checkout(util::resolved(folder));
  const auto found = checkout && checkout->main_root() ? store::find_project(folder) : std::nullopt;
  auto project = found.value_or(store::project_to_create(folder));
  if (project.root == util::resolved(util::home_directory()) && !util::exists(project.store())) {
    return fail(Fault::invalid,
                "a store in your home folder would join every folder below it; run this in a project, and "
                "keep notes for all projects in {}",
                util::abbreviate_home(store::user_store() / "wiki"));
  }
  return project;
}

Result<NewStore> make_store(const Workspace& workspace) {
  NewStore made{workspace.project(), TRY(store::create_store(workspace.project()))};
  for (const auto& change : learning::review_blocks(workspace.project(), workspace.list_pages()).changes) {
    if (const auto done = learning::write_block(change)) {
      made.written.push_back(workspace.project().display(change.file));
      for (const auto& notice : change.notices) made.warnings.push_back(notice);
    } else {
      made.faults.push_back(done.error().message);
    }
  }
  for (const auto& cause : store::unsearched_sources(workspace.project(), workspace.config()))
    made.warnings.push_back(cause);
  return made;
}

// A client that the project's own settings or the plugin connect would otherwise run each hook twice.
Connections connect_clients(const store::Project& project, const clients::OwnOperations& operations) {
  using enum clients::Binding::State;
  Connections connections;
  SetupRequest request;
  for (const auto* client : clients::all_clients()) {
    const auto binding = clients::inspect(*client, project.root, operations);
    if (binding.state == bound && clients::inspect(*client, {}, operations).state == unbound) {
      connections.connected.emplace_back(client, binding.file);
    } else if (client->is_present()) {
      request.clients.push_back(client);
    }
  }
  if (!request.clients.empty()) connections.set_up = setup_hooks(project.root, request, operations);
  return connections;
}

}  // namespace

Result<InitReport> init(const fs::path& folder, const InitRequest& request,
                        const clients::OwnOperations& operations, const util::Progress& progress) {
  const Workspace workspace(TRY(project_for_init(folder)));
  InitReport report{TRY(make_store(workspace))};
  if (request.hooks) report.clients = connect_clients(workspace.project(), operations);
  if (request.download) report.model = warm_model(&workspace, progress);
  report.index = index_now(workspace, false, progress);
  std::ignore = map::renew_map_summary(workspace);  // for the first briefing
  report.imports = learning::offer_import(workspace);
  return report;
}

std::vector<ClientSetup> setup_hooks(const fs::path& folder, const SetupRequest& request,
                                     const clients::OwnOperations& operations) {
  auto chosen = request.clients;
  if (chosen.empty()) {
    std::ranges::copy_if(
        clients::all_clients(), std::back_inserter(chosen),
        [&](const clients::Client* client) { return request.remove || client->is_present(); });
  }
  const clients::SetupOptions options{request.scope,       request.remove,
                                      request.dry_run,     store::project_to_create(folder).root,
                                      util::own_program(), operations};
  std::vector<ClientSetup> done;
  done.reserve(chosen.size());
  for (const auto* client : chosen) done.push_back({client, clients::setup(*client, options)});
  return done;
}

}  // namespace bellek::health
