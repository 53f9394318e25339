#include <algorithm>

#include "recall/offer.hpp"
#include "recall/translation.hpp"
#include "session/compaction.hpp"
#include "session/handlers.hpp"
#include "session/presence.hpp"
#include "session/steering.hpp"
#include "state/queue.hpp"
#include "state/recall_log.hpp"
#include "util/clock.hpp"

namespace bellek::session {
namespace {

using state::FailureKind;
using state::RecallLog;
using Phase = state::Presence::Phase;

constexpr std::int64_t k_prompts_before_nudge = 20;
// With less room than this, rules and passages wait for a later prompt.
constexpr size_t k_least_room = 1000;
// For the nudge, and the gaps between paragraphs.
constexpr size_t k_kept_bytes = 250;
constexpr size_t k_rule_bytes = 5000;

constexpr std::string_view k_consult_hint =
    "bellek: a note may bear on this, in another language. Consult: `bellek retrieve \"QUERY IN ENGLISH\"`.";

constexpr std::string_view k_nudge =
    "bellek: this conversation has gone a long way with no learning recorded. If something in it would help "
    "a later one, add a line <!-- learning: … --> to your answer; if not, carry on.";

class PromptHandler {
 public:
  explicit PromptHandler(HookCall& hook) : m_hook(hook), m_workspace(hook.workspace), m_event(hook.event) {}

  // Such as a task's notification, or a goal's continuation.
  clients::Reply for_machine() {
    note_presence(m_hook, Phase::working);
    if (notice_compaction(m_hook)) m_reply = after_compaction(m_hook);
    deliver({.reason = "the prompt was written by a machine"}, "");
    return std::move(m_reply);
  }

  clients::Reply for_person() {
    recall::TurnTranslation(m_workspace, m_event.session).cancel();
    const auto typed = run_typed_command(m_hook);
    if (typed) {
      m_reply = *typed;
    } else {
      steer_by_prompt(m_hook, m_reply);
    }
    const bool is_owed = note_presence(m_hook, Phase::working) == Phase::halted_without_context;
    const bool reenters = notice_compaction(m_hook) || is_owed;
    if (reenters) m_reply.context = reentry_after(m_hook, typed ? typed->context : "");

    const recall::Searcher searcher(m_workspace, k_page_byte_limit);
    if (!reenters && !clients::takes_briefing_at_start(m_hook.client, m_event) && m_hook.is_first("briefing"))
      add_paragraph(m_reply.context, briefing_for(m_hook, searcher));
    if (!typed) recall(searcher);
    start_indexing(m_hook, searcher, m_reply);
    return std::move(m_reply);
  }

  // The notes for a prompt earlier in the turn, whose translation has just come.
  clients::Reply for_translation(std::string_view query, clients::Reply reply) {
    m_reply = std::move(reply);
    const recall::Searcher searcher(m_workspace, k_page_byte_limit);
    recall::Offer offer = translated_offer(searcher, query);
    if (clients::takes_context(m_hook.client, m_event.kind)) {
      add_offer(offer, query);
    } else if (!offer.passages.empty()) {
      add_paragraph(
          m_reply.notice,
          fmt::format("bellek: {}:{} may bear on your prompt; its translation came too late for the agent.",
                      offer.passages.front().path, offer.passages.front().line));
    }
    return std::move(m_reply);
  }

 private:
  size_t room() const {
    const size_t limit = parts_at_once(m_hook) * clients::k_context_limit - k_kept_bytes;
    return limit - std::min(limit, m_reply.context.size());
  }

  void recall(const recall::Searcher& searcher) {
    if (const auto fault = searcher.model_fault()) m_workspace.count_failure(FailureKind::model, *fault);
    if (!m_workspace.config().problems.empty())
      m_workspace.failures().count(FailureKind::config, m_workspace.config().problems.front());
    recall::Offer offer = recall::make_offer(m_workspace, searcher, m_event.prompt, m_hook.database());
    if (offer.needs_translation && m_hook.is_main_agent()) {
      const auto query = recall::TurnTranslation(m_workspace, m_event.session).request(m_event.prompt);
      if (m_hook.succeeded(query, FailureKind::state) && !query->empty())
        offer = translated_offer(searcher, *query);
    }
    const bool hints =
        offer.is_near_miss && !m_workspace.config().translation && m_hook.is_first("near miss");
    if (hints) add_paragraph(m_reply.context, k_consult_hint);
    add_offer(offer, m_event.prompt);
    if (is_nudge_due()) add_paragraph(m_reply.context, k_nudge);
  }

  // Also counts this prompt as one more with no learning.
  bool is_nudge_due() {
    if (!m_workspace.config().nudge || m_event.session.empty()) return false;
    std::int64_t quiet = 0;
    m_hook.write<state::Queue>([&](state::Queue& queue) -> Result<> {
      quiet = TRY(queue.count_quiet_prompt(m_event.session));
      return {};
    });
    return quiet == k_prompts_before_nudge && !clients::is_headless(m_hook.client, m_event);
  }

  recall::Offer translated_offer(const recall::Searcher& searcher, std::string_view query) {
    recall::Offer offer = recall::make_offer(m_workspace, searcher, query, m_hook.database());
    offer.reason = "after translation, " + offer.reason;
    return offer;
  }

  void add_offer(recall::Offer& offer, std::string_view words) {
    const std::string rules = rules_for(offer, words);
    add_paragraph(m_reply.context, rules);
    while (!offer.passages.empty() && framed_passages(offer.passages).size() > room())
      offer.passages.pop_back();
    add_paragraph(m_reply.context, deliver(offer, rules));
  }

  // A rule that recall found is opened whole, and leaves the offer.
  std::string rules_for(recall::Offer& offer, std::string_view words) {
    const steering::Rulebook& book = m_hook.rules();
    steering::Rules rules = book.called_for(words);
    std::ranges::copy(announce_step(m_hook, m_reply), std::back_inserter(rules));
    std::erase_if(offer.passages, [&](const recall::Passage& passage) {
      const steering::AutoNote* rule = book.at(passage.path, passage.line);
      if (rule != nullptr) rules.push_back(rule);
      return rule != nullptr;
    });
    return room() < k_least_room ? "" : give_unseen_rules(m_hook, rules, std::min(room(), k_rule_bytes));
  }

  std::string framed_passages(const std::vector<recall::Passage>& passages) const {
    return recall::frame_passages(passages, m_workspace.project(), m_event.cwd);
  }

  Result<> count_prompt(RecallLog& log, const recall::Offer& offer, const std::string& text) {
    const bool repeats = text.empty() && !offer.passages.empty();
    TRY(log.record({util::now(), std::string(m_hook.client.name()), m_event.session,
                    repeats ? "this context was already shown the matching passages" : offer.reason, text}));
    TRY(log.count(text.empty() ? "silences" : "fires"));
    // One whose translation came later was counted already.
    const bool is_persons = m_event.kind == clients::EventKind::prompt && !m_event.from_machine;
    TRY(state::RecallDays(*m_hook.database())
            .add_to_today({.prompts = is_persons ? 1 : 0, .recalled = text.empty() ? 0 : 1}));
    return log.count(state::hook_counter(m_hook.client.name()));
  }

  // The text for the model, less what this context has seen. Claiming and recording are one
  // transaction, so two hooks on one prompt speak once. With no state, a repeat is better than silence.
  std::string deliver(const recall::Offer& offer, const std::string& rules) {
    std::optional<std::string> text;
    m_hook.write<RecallLog>([&](RecallLog& log) -> Result<> {
      std::vector<recall::Passage> unseen;
      for (const auto& passage : offer.passages) {
        if (TRY(log.claim(m_hook.context, passage.key, passage.path))) unseen.push_back(passage);
      }
      text = framed_passages(unseen);
      std::string injected = rules;
      add_paragraph(injected, *text);
      const bool only_rules = text->empty() && !rules.empty();
      return count_prompt(
          log, only_rules ? recall::Offer{.reason = "the prompt cites or matches a rule"} : offer, injected);
    });
    return text ? *text : framed_passages(offer.passages);
  }

  HookCall& m_hook;
  const Workspace& m_workspace;
  const clients::Event& m_event;
  clients::Reply m_reply;
};

}  // namespace

clients::Reply on_prompt(HookCall& hook) {
  return hook.event.from_machine ? PromptHandler(hook).for_machine() : PromptHandler(hook).for_person();
}

clients::Reply with_translated_recall(HookCall& hook, clients::Reply reply) {
  const clients::EventKind kind = hook.event.kind;
  const bool is_stop = kind == clients::EventKind::stop;
  const bool is_heard = clients::takes_context(hook.client, kind) && reply.deny.empty() && reply.halt.empty();
  if (!hook.is_main_agent() || !(is_stop ? reply.go_on.empty() : is_heard)) return reply;
  const recall::TurnTranslation translation(hook.workspace, hook.event.session);
  const std::string query = translation.collect();
  if (is_stop) translation.cancel();
  return query.empty() ? reply : PromptHandler(hook).for_translation(query, std::move(reply));
}

}  // namespace bellek::session
