#pragma once

#include "app/workspace.hpp"
#include "clients/event.hpp"
#include "state/recall_log.hpp"

namespace bellek::app {

// One hook's use of state.db, in which nothing can fail: a failure is counted, and the hook goes on.
class HookState {
 public:
  HookState(const Workspace& workspace, const clients::Event& event)
      : m_workspace(workspace), m_context{event.session, event.agent} {}

  const state::Context& context() const { return m_context; }

  // Null if it cannot be opened, which is counted once.
  util::Database* database();
  // One unsynced transaction. False if it was not stored.
  bool write(const std::function<Result<>(state::RecallLog&)>& work);
  // True the first time that this context asks, and never if that cannot be recorded.
  bool is_first(std::string_view what);

  template <typename T>
  bool succeeded(const Result<T>& result, state::FailureKind kind) const {
    if (!result)
      m_workspace.failures().count(result.error().fault == Fault::busy ? state::FailureKind::busy : kind,
                                   result.error().message);
    return result.has_value();
  }

  // Starts the detached upkeep if it is due.
  void tidy_if_due();

 private:
  const Workspace& m_workspace;
  state::Context m_context;
  std::optional<Result<util::Database>> m_database;
};

}  // namespace bellek::app
