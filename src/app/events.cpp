#include "app/events.hpp"

#include <algorithm>

#include "app/offer.hpp"
#include "state/recall_log.hpp"
#include "util/clock.hpp"
#include "util/hash.hpp"
#include "util/process.hpp"

namespace bellek::app {
namespace {

using state::FailureKind;

// Changed pages past this are left to the indexer, as after pulling thousands of them.
constexpr size_t k_hook_byte_limit = size_t{4} << 20U;

class EventHandler {
 public:
  EventHandler(const Workspace& workspace, const clients::Client& client, const clients::Event& event)
      : m_workspace(workspace), m_client(client), m_event(event), m_context{event.session, event.agent} {}

  clients::Reply on_session_start() {
    write([&](state::RecallLog& log) -> Result<> {
      if (m_event.context_reset) TRY(log.forget_shown(m_event.session));
      return log.count(activity_counter(m_client));
    });
    const Searcher searcher(m_workspace, 0);
    return finish({}, searcher);
  }

  clients::Reply on_prompt() {
    if (m_event.from_machine) {
      deliver({.reason = "the prompt was written by a machine"});
      return {};
    }
    const Searcher searcher(m_workspace, k_hook_byte_limit);
    if (searcher.model_fault())
      m_workspace.failures().count(FailureKind::model, searcher.model_fault()->message);
    if (!m_workspace.config().problems.empty())
      m_workspace.failures().count(FailureKind::config, m_workspace.config().problems.front());
    return finish({deliver(make_offer(m_workspace, searcher, m_event.prompt, muted_pages()))}, searcher);
  }

  clients::Reply after_tool() {
    for (const auto& file : m_event.files_read) {
      if (!store::is_markdown(file.filename().string())) continue;
      const std::string path = m_workspace.project().display(util::resolved(file));
      write([&](state::RecallLog& log) { return log.note_opened(m_context, path); });
    }
    return {};
  }

 private:
  template <typename T>
  bool succeeded(const Result<T>& result, FailureKind kind) const {
    if (!result) m_workspace.failures().count(kind, result.error().message);
    return result.has_value();
  }

  // Null if it cannot be opened, which is counted once.
  util::Database* database() {
    if (!m_database) {
      m_database = m_workspace.open_state(state::Caller::hook);
      succeeded(*m_database, FailureKind::state);
    }
    return *m_database ? &**m_database : nullptr;
  }

  bool write(const std::function<Result<>(state::RecallLog&)>& work) {
    if (database() == nullptr) return false;
    state::RecallLog log(*database());
    return succeeded(database()->transaction(util::Database::Sync::no, [&] { return work(log); }),
                     FailureKind::state);
  }

  PageSet muted_pages() {
    if (database() == nullptr) return {};
    auto muted = state::RecallLog(*database()).muted();
    return succeeded(muted, FailureKind::state) ? std::move(*muted) : PageSet();
  }

  Result<> notice_compaction(state::RecallLog& log) const {
    const std::uint64_t position = TRY(log.compaction_cursor(m_event.session));
    const auto check = clients::check_compaction(m_client, m_event, position);
    if (check.compacted) TRY(log.forget_shown(m_event.session));
    return check.offset == position ? Result<>() : log.set_compaction_cursor(m_event.session, check.offset);
  }

  // The text for the model, less what this context has seen. Claiming and recording are one
  // transaction, so two hooks on one prompt speak once. With no state, a repeat is better than silence.
  std::string deliver(const Offer& offer) {
    std::optional<std::string> text;
    write([&](state::RecallLog& log) -> Result<> {
      TRY(notice_compaction(log));
      std::vector<recall::Passage> unseen;
      for (const auto& passage : offer.passages) {
        if (TRY(log.claim(m_context, passage.key, passage.path))) unseen.push_back(passage);
      }
      text = frame_passages(unseen, m_workspace.project(), m_event.cwd);
      const bool repeats = unseen.empty() && !offer.passages.empty();
      TRY(log.record({util::now(), std::string(m_client.name()), m_event.session,
                      repeats ? "this context was already shown the matching passages" : offer.reason,
                      *text}));
      TRY(log.count(text->empty() ? "silences" : "offers"));
      return log.count(activity_counter(m_client));
    });
    return text ? *text : frame_passages(offer.passages, m_workspace.project(), m_event.cwd);
  }

  // Background work starts last, so that it does not compete with the prompt.
  clients::Reply finish(clients::Reply reply, const Searcher& searcher) {
    if (const std::string notice = searcher.model_change_notice(); !notice.empty()) {
      write([&](state::RecallLog& log) -> Result<> {
        if (TRY(log.claim(m_context, util::hash(notice), ""))) reply.notice = "bellek: " + notice;
        return {};
      });
    }
    if (searcher.health().damage)
      m_workspace.failures().count(FailureKind::index, searcher.health().damage->message);
    succeeded(searcher.catch_up_in_background(), FailureKind::indexer);
    if (database() != nullptr && state::needs_tidying(*database())) {
      succeeded(util::start_detached({util::own_program().string(), "-C", m_workspace.project().root.string(),
                                      "background", "tidy"}),
                FailureKind::state);
    }
    return reply;
  }

  const Workspace& m_workspace;
  const clients::Client& m_client;
  const clients::Event& m_event;
  state::Context m_context;
  std::optional<Result<util::Database>> m_database;
};

}  // namespace

clients::Reply handle_event(const Workspace& workspace, const clients::Client& client,
                            const clients::Event& event) {
  EventHandler handler(workspace, client, event);
  switch (event.kind) {
    case clients::EventKind::session_start:
      return handler.on_session_start();
    case clients::EventKind::prompt:
      return handler.on_prompt();
    case clients::EventKind::after_tool:
      return handler.after_tool();
    default:
      return {};
  }
}

std::string activity_counter(const clients::Client& client) {
  return fmt::format("hook:{}", client.name());
}

}  // namespace bellek::app
