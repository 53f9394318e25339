#include "app/hook_call.hpp"

#include "store/secrets.hpp"
#include "util/hash.hpp"

namespace bellek::app {

util::Database* HookCall::database() {
  if (!m_database) {
    m_database = workspace.open_state(state::Caller::hook);
    succeeded(*m_database, state::FailureKind::state);
  }
  return *m_database ? &**m_database : nullptr;
}

// Redacted, because a message may quote a path or a setting.
void HookCall::count(const Error& error, state::FailureKind kind) {
  m_met_damage = m_met_damage || (kind == state::FailureKind::state && error.fault == Fault::damaged);
  workspace.failures().count(error.fault == Fault::busy ? state::FailureKind::busy : kind,
                             store::redact(error.message));
}

bool HookCall::is_first(std::string_view what) {
  const std::uint64_t key = util::hash(what);
  if (context.session.empty() ||
      read<state::RecallLog>([&](auto& log) { return log.was_shown(context, key); }))
    return false;
  bool first = false;
  return write<state::RecallLog>([&](auto& log) {
           return log.claim(context, key, "").map([&](bool is_new) { first = is_new; });
         }) &&
         first;
}

void HookCall::tidy_if_due() {
  if (m_database && *m_database && state::needs_tidying(**m_database))
    succeeded(workspace.start_job({"tidy"}), state::FailureKind::state);
}

void add_paragraph(std::string& text, std::string_view paragraph) {
  if (!paragraph.empty()) text.append(text.empty() ? "" : "\n\n").append(paragraph);
}

}  // namespace bellek::app
