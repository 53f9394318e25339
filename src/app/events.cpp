#include "app/events.hpp"

#include "app/briefing.hpp"
#include "app/capture.hpp"
#include "app/guard.hpp"
#include "app/offer.hpp"
#include "app/store_writer.hpp"
#include "app/typed_commands.hpp"
#include "util/clock.hpp"

namespace bellek::app {
namespace {

using state::FailureKind;

// Changed pages past this are left to the indexer, as after pulling thousands of them.
constexpr size_t k_page_byte_limit = size_t{4} << 20U;
// Likewise for a transcript; this much takes about a millisecond.
constexpr std::uint64_t k_transcript_byte_limit = std::uint64_t{2} << 20U;
constexpr std::int64_t k_prompts_before_nudge = 20;

void add_paragraph(std::string& text, const std::string& paragraph) {
  if (!paragraph.empty()) text += text.empty() ? paragraph : "\n\n" + paragraph;
}

class EventHandler {
 public:
  EventHandler(const Workspace& workspace, const clients::Client& client, const clients::Event& event)
      : m_workspace(workspace), m_client(client), m_event(event), m_state(workspace, event) {}

  clients::Reply run() {
    m_state.succeeded(complete_interrupted_change(m_workspace), FailureKind::state);
    clients::Reply reply = dispatch();
    m_state.tidy_if_due();
    return reply;
  }

 private:
  clients::Reply dispatch() {
    switch (m_event.kind) {
      case clients::EventKind::session_start:
        return on_session_start();
      case clients::EventKind::prompt:
        return on_prompt();
      case clients::EventKind::before_tool:
        return {.deny = guard_edit(m_workspace, m_state, m_event.files_to_edit)};
      case clients::EventKind::after_tool:
        return after_tool();
      case clients::EventKind::subagent_start:
        return {subagent_briefing(m_workspace, m_event.agent_type)};
      case clients::EventKind::stop:
      case clients::EventKind::subagent_stop:
        capture();
        return {};
      default:
        return {};
    }
  }

  clients::Reply on_session_start() {
    capture();
    m_state.write([&](state::RecallLog& log) -> Result<> {
      if (m_event.context_reset) TRY(log.forget_shown(m_event.session));
      return log.count(activity_counter(m_client));
    });
    const Searcher searcher(m_workspace, k_page_byte_limit);
    return finish({clients::takes_briefing_at_start(m_client, m_event) ? briefing(searcher) : ""}, searcher);
  }

  clients::Reply on_prompt() {
    capture();
    if (m_event.from_machine) {
      deliver({.reason = "the prompt was written by a machine"});
      return {};
    }
    if (auto reply = m_event.agent.empty() ? run_typed_command(m_workspace, m_event.prompt) : std::nullopt)
      return std::move(*reply);
    const Searcher searcher(m_workspace, k_page_byte_limit);
    if (searcher.model_fault())
      m_workspace.failures().count(FailureKind::model, searcher.model_fault()->message);
    if (!m_workspace.config().problems.empty())
      m_workspace.failures().count(FailureKind::config, m_workspace.config().problems.front());

    const std::string passages =
        deliver(make_offer(m_workspace, searcher, m_event.prompt, m_state.database()));
    const bool missed_briefing = m_was_compacted || !clients::takes_briefing_at_start(m_client, m_event);
    clients::Reply reply{missed_briefing && m_state.is_first("briefing") ? briefing(searcher) : ""};
    add_paragraph(reply.context, passages);
    if (m_quiet_prompts == k_prompts_before_nudge && !clients::is_headless(m_client, m_event))
      add_paragraph(reply.context, nudge());
    return finish(std::move(reply), searcher);
  }

  clients::Reply after_tool() {
    for (const auto& file : m_event.files_read) {
      if (!store::is_markdown(file.filename().string())) continue;
      const std::string path = m_workspace.project().display(util::resolved(file));
      m_state.write([&](state::RecallLog& log) { return log.note_opened(m_state.context(), path); });
    }
    return {};
  }

  std::string briefing(const Searcher& searcher) const {
    return session_briefing(m_workspace, searcher.index(), m_event.session,
                            clients::is_headless(m_client, m_event));
  }

  // From the transcript and from the payload, since neither is complete alone.
  void capture() {
    const clients::AgentText answer{m_event.answer, m_event.session};
    bool has_answer = false;
    if (m_state.database() != nullptr) {
      Capture capture(m_workspace, *m_state.database());
      const fs::path& transcript =
          m_event.kind == clients::EventKind::subagent_stop ? m_event.agent_transcript : m_event.transcript;
      const auto read = util::exists(transcript)
                            ? capture.from_transcript(transcript, k_transcript_byte_limit)
                            : Result<>();
      if (!read && read.error().fault != Fault::busy) m_state.succeeded(read, FailureKind::capture);
      has_answer = capture.from_spool() && capture.from_answer(answer);
    }
    if (!has_answer) m_state.succeeded(set_aside_markers(m_workspace, answer), FailureKind::capture);
  }

  Result<> notice_compaction(state::RecallLog& log) {
    const std::uint64_t position = TRY(log.compaction_cursor(m_event.session));
    const auto check = clients::check_compaction(m_client, m_event, position);
    m_was_compacted = check.compacted;
    if (check.compacted) TRY(log.forget_shown(m_event.session));
    return check.offset == position ? Result<>() : log.set_compaction_cursor(m_event.session, check.offset);
  }

  Result<> count_prompt(state::RecallLog& log, const Offer& offer, const std::string& text) {
    const bool repeats = text.empty() && !offer.passages.empty();
    TRY(log.record({util::now(), std::string(m_client.name()), m_event.session,
                    repeats ? "this context was already shown the matching passages" : offer.reason, text}));
    TRY(log.count(text.empty() ? "silences" : "fires"));
    if (m_workspace.config().nudge && !m_event.from_machine && !m_event.session.empty()) {
      m_quiet_prompts = TRY(state::Queue(*m_state.database()).count_quiet_prompt(m_event.session));
    }
    return log.count(activity_counter(m_client));
  }

  // The text for the model, less what this context has seen. Claiming and recording are one
  // transaction, so two hooks on one prompt speak once. With no state, a repeat is better than silence.
  std::string deliver(const Offer& offer) {
    std::optional<std::string> text;
    m_state.write([&](state::RecallLog& log) -> Result<> {
      TRY(notice_compaction(log));
      std::vector<recall::Passage> unseen;
      for (const auto& passage : offer.passages) {
        if (TRY(log.claim(m_state.context(), passage.key, passage.path))) unseen.push_back(passage);
      }
      text = frame_passages(unseen, m_workspace.project(), m_event.cwd);
      return count_prompt(log, offer, *text);
    });
    return text ? *text : frame_passages(offer.passages, m_workspace.project(), m_event.cwd);
  }

  // Background work starts last, so that it does not compete with the prompt.
  clients::Reply finish(clients::Reply reply, const Searcher& searcher) {
    if (const std::string notice = searcher.model_change_notice();
        !notice.empty() && m_state.is_first(notice))
      reply.notice = "bellek: " + notice;
    if (searcher.health().damage)
      m_workspace.failures().count(FailureKind::index, searcher.health().damage->message);
    m_state.succeeded(searcher.catch_up_in_background(), FailureKind::indexer);
    return reply;
  }

  const Workspace& m_workspace;
  const clients::Client& m_client;
  const clients::Event& m_event;
  HookState m_state;
  bool m_was_compacted = false;
  std::int64_t m_quiet_prompts = 0;
};

}  // namespace

clients::Reply handle_event(const Workspace& workspace, const clients::Client& client,
                            const clients::Event& event) {
  return EventHandler(workspace, client, event).run();
}

std::string activity_counter(const clients::Client& client) {
  return fmt::format("hook:{}", client.name());
}

}  // namespace bellek::app
