#include "health/setup.hpp"

#include <algorithm>
#include <set>

#include "git/checkout.hpp"
#include "health/maintenance.hpp"
#include "learning/generated_blocks.hpp"
#include "learning/import.hpp"
#include "map/operations.hpp"
#include "store/scaffold.hpp"
#include "util/environment.hpp"
#include "util/process.hpp"
#include "workspace/own_operations.hpp"

namespace bellek::health {
namespace {

void add_step(Output& out, const char* name, const Result<Output>& step) {
  if (!step) {
    out.add_finding(step.error().message);
    return;
  }
  out.append(*step);
  out.data[name] = step->data;
}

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

Result<Output> make_store(const Workspace& workspace) {
  Output out;
  auto written = TRY(store::create_store(workspace.project()));
  for (const auto& change : learning::review_blocks(workspace.project(), workspace.list_pages()).changes) {
    if (const auto done = learning::write_block(change)) {
      written.push_back(workspace.project().display(change.file));
      for (const auto& notice : change.notices) out.warn(notice);
    } else {
      out.add_finding(done.error().message);
    }
  }
  out.data = {{"path", workspace.project().store().string()}, {"written", written}};
  out.line("Store: {}{}", util::abbreviate_home(workspace.project().store()),
           written.empty() ? ", already set up" : "");
  for (const auto& path : written) out.line("  wrote {}", path);
  for (const auto& cause : store::unsearched_sources(workspace.project(), workspace.config()))
    out.warn(cause);
  return out;
}

void add_report(Output& out, const clients::Client& client, const clients::SetupReport& report,
                const SetupRequest& request) {
  const char* unchanged = request.remove ? ": nothing to remove" : ": already set up";
  const char* changed = request.dry_run ? " (dry run; nothing was written):" : ":";
  std::string summary = report.changes.empty() && report.errors.empty() ? unchanged : changed;
  std::set<std::string> files;
  for (const auto& change : report.changes) {
    const fs::path& file = change.file;
    files.insert(util::abbreviate_home(file.extension() == ".md" ? file.parent_path().parent_path() : file));
  }
  if (request.is_brief && !files.empty()) summary += fmt::format(" connected in {}", fmt::join(files, ", "));
  out.line("{}{}", client.title(), summary);
  for (const auto& [file, what] : report.changes) {
    out.data["changes"].push_back({{"client", client.name()}, {"file", file.string()}, {"what", what}});
    if (!request.is_brief) out.line("  {}: {}", util::abbreviate_home(file), what);
  }
  for (const auto& note : report.notes) {
    out.data["notes"].push_back(note);
    out.line("  {}", note);
  }
  for (const auto& error : report.errors) out.add_finding(error.message);
}

// A client that the project's own settings or the plugin connect would otherwise run each hook twice.
Result<Output> connect_clients(const store::Project& project) {
  using enum clients::Binding::State;
  Output out{.data = {{"changes", Json::array()}, {"notes", Json::array()}}};
  SetupRequest request{.is_brief = true};
  for (const auto* client : clients::all_clients()) {
    const auto binding = clients::inspect(*client, project.root, own_operations());
    if (binding.state == bound && clients::inspect(*client, {}, own_operations()).state == unbound) {
      out.line("{}: already connected by {}", client->title(), util::abbreviate_home(binding.file));
    } else if (client->is_present()) {
      request.clients.push_back(client);
    }
  }
  if (request.clients.empty() && !out.text.empty()) return out;
  Output done = TRY(setup_hooks(project.root, request));
  done.text.insert(0, out.text);
  if (!request.clients.empty() && !util::find_program("bellek"))
    done.line("Agents run `bellek` by name, so put {} on your login shell's PATH.",
              util::own_program().parent_path().string());
  return done;
}

}  // namespace

Result<Output> init(const fs::path& folder, const InitRequest& request, const util::Progress& progress) {
  const Workspace workspace(TRY(project_for_init(folder)));
  Output out;
  add_step(out, "store", TRY(make_store(workspace)));
  if (request.hooks) add_step(out, "clients", connect_clients(workspace.project()));
  if (request.download) add_step(out, "model", warm_model(workspace.project().root, progress));
  add_step(out, "index", index_now(workspace, false, progress));
  std::ignore = map::renew_map_summary(workspace);  // for the first briefing
  add_step(out, "import", learning::offer_import(workspace));
  if (out.data.contains("index") && out.data["index"]["pages"] == 0) {
    out.line("Next: write notes as Markdown pages in {}/wiki/, or ask your agent to use the bootstrap skill.",
             workspace.project().store_name);
  }
  return out;
}

Result<Output> setup_hooks(const fs::path& folder, const SetupRequest& request) {
  auto chosen = request.clients;
  if (chosen.empty()) {
    std::ranges::copy_if(
        clients::all_clients(), std::back_inserter(chosen),
        [&](const clients::Client* client) { return request.remove || client->is_present(); });
  }
  const clients::SetupOptions options{request.scope,       request.remove,
                                      request.dry_run,     store::project_to_create(folder).root,
                                      util::own_program(), own_operations()};
  Output out{.data = {{"changes", Json::array()}, {"notes", Json::array()}}};
  for (const auto* client : chosen) add_report(out, *client, clients::setup(*client, options), request);
  if (request.remove && request.scope == clients::Scope::user)
    out.line("Hooks in a project's own settings are removed with --scope project.");
  if (chosen.empty()) out.line("No client was found. After installing one, run `bellek setup-hooks`.");
  return out;
}

}  // namespace bellek::health
