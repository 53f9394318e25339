#include "session/hook_call.hpp"

#include "steering/rule_text.hpp"
#include "util/hash.hpp"

namespace bellek::session {

util::Database* HookCall::database() {
  if (!m_database) {
    m_database = workspace.open_state(state::Caller::hook);
    succeeded(*m_database, state::FailureKind::state);
  }
  return *m_database ? &**m_database : nullptr;
}

const steering::Rulebook& HookCall::rules() {
  return m_rules ? *m_rules : m_rules.emplace(workspace.project());
}

const steering::AutoNotes& HookCall::pages(bool must_be_current) {
  // Checking more pages than this for changes would take a millisecond; the indexer then does it.
  constexpr size_t checked_pages = 300;
  if (!m_pages) m_pages.emplace(workspace.project(), steering::AutoNotes::Of::pages);
  if (!m_pages_are_current && (must_be_current || m_pages->file_count() <= checked_pages)) {
    m_pages = steering::refresh_page_triggers(workspace);
    m_pages_are_current = true;
  }
  return *m_pages;
}

void HookCall::count(const Error& error, state::FailureKind kind) {
  m_met_damage = m_met_damage || (kind == state::FailureKind::state && error.fault == Fault::damaged);
  workspace.count_failure(kind, error);
}

bool HookCall::is_due(std::string_view what) {
  return !context.session.empty() &&
         !read<state::RecallLog>([&](auto& log) { return log.was_shown(context, util::hash(what)); });
}

bool HookCall::is_first(std::string_view what) {
  if (!is_due(what)) return false;
  const std::uint64_t key = util::hash(what);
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

}  // namespace bellek::session
