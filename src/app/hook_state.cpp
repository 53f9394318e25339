#include "app/hook_state.hpp"

#include "util/hash.hpp"

namespace bellek::app {

util::Database* HookState::database() {
  if (!m_database) {
    m_database = m_workspace.open_state(state::Caller::hook);
    succeeded(*m_database, state::FailureKind::state);
  }
  return *m_database ? &**m_database : nullptr;
}

bool HookState::write(const std::function<Result<>(state::RecallLog&)>& work) {
  if (database() == nullptr) return false;
  state::RecallLog log(*database());
  return succeeded(database()->transaction(Sync::no, [&] { return work(log); }), state::FailureKind::state);
}

bool HookState::is_first(std::string_view what) {
  bool first = false;
  return !m_context.session.empty() && write([&](state::RecallLog& log) {
    return log.claim(m_context, util::hash(what), "").map([&](bool is_new) { first = is_new; });
  }) && first;
}

void HookState::tidy_if_due() {
  if (m_database && *m_database && state::needs_tidying(**m_database))
    succeeded(m_workspace.start_job({"tidy"}), state::FailureKind::state);
}

}  // namespace bellek::app
