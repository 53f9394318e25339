#pragma once

#include "recall/index.hpp"
#include "state/failures.hpp"
#include "state/state.hpp"

namespace bellek::app {

// A project with its settings: what every operation starts from. Opening one writes nothing.
class Workspace {
 public:
  // Fault::missing if `folder` is in no project that has a store.
  static Result<Workspace> find(const fs::path& folder);
  explicit Workspace(const store::Project& project);

  const store::Project& project() const { return m_corpus.project; }
  const store::Config& config() const { return m_corpus.config; }
  const recall::Corpus& corpus() const { return m_corpus; }
  state::FailureLog failures() const { return state::FailureLog(project().state_dir); }

  // Makes the private folder, unless the caller only reads.
  Result<util::Database> open_state(state::Caller caller) const;

 private:
  recall::Corpus m_corpus;
};

// The model that `config` names; none for "none". A bad name joins the config's problems.
std::optional<encoder::Model> configured_model(store::Config& config);

}  // namespace bellek::app
