#include "app/workspace.hpp"

#include "util/text.hpp"

namespace bellek::app {

std::optional<encoder::Model> configured_model(store::Config& config) {
  if (util::ascii_lower(config.model) == "none") return std::nullopt;
  auto model = encoder::choose_model(config.model);
  if (model) return std::move(*model);
  config.problems.push_back("config.toml: " + model.error().message);
  return std::nullopt;
}

Result<Workspace> Workspace::find(const fs::path& folder) {
  const auto project = store::find_project(folder);
  if (!project)
    return fail(Fault::missing, "{} is in no project with a store; run `bellek init` there",
                util::resolved(folder).string());
  return Workspace(*project);
}

Workspace::Workspace(const store::Project& project) : m_corpus{project, store::load_config(project)} {
  m_corpus.model = configured_model(m_corpus.config);
}

Result<util::Database> Workspace::open_state(state::Caller caller) const {
  if (caller != state::Caller::reader) {
    TRY(store::prepare_state_dir(project()));
    failures().reserve();
  }
  return state::open(project().state_dir, caller);
}

}  // namespace bellek::app
