#include <algorithm>

#include "app/activity.hpp"
#include "app/briefing.hpp"
#include "app/course.hpp"
#include "app/events.hpp"
#include "app/handlers.hpp"
#include "app/offer.hpp"
#include "app/reentry.hpp"
#include "app/typed_commands.hpp"
#include "state/queue.hpp"
#include "util/clock.hpp"

namespace bellek::app {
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
    const auto typed = run_typed_command(m_hook);
    if (typed) {
      m_reply = *typed;
    } else {
      steer_by_prompt(m_hook, m_reply);
    }
    const bool is_owed = note_presence(m_hook, Phase::working) == Phase::halted_bare;
    const bool reenters = notice_compaction(m_hook) || is_owed;
    if (reenters) m_reply.context = reentry_after(m_hook, typed ? typed->context : "");

    const Searcher searcher(m_workspace, k_page_byte_limit);
    if (!reenters && !clients::takes_briefing_at_start(m_hook.client, m_event) && m_hook.is_first("briefing"))
      add_paragraph(m_reply.context, briefing_for(m_hook, searcher));
    if (!typed) recall(searcher);
    start_indexing(m_hook, searcher, m_reply);
    return std::move(m_reply);
  }

 private:
  size_t room() const {
    const size_t limit = parts_at_once(m_hook) * clients::k_context_limit - k_kept_bytes;
    return limit - std::min(limit, m_reply.context.size());
  }

  void recall(const Searcher& searcher) {
    if (searcher.model_fault())
      m_workspace.failures().count(FailureKind::model, searcher.model_fault()->message);
    if (!m_workspace.config().problems.empty())
      m_workspace.failures().count(FailureKind::config, m_workspace.config().problems.front());
    Offer offer = make_offer(m_workspace, searcher, m_event.prompt, m_hook.database());
    const std::string rules = rules_for(offer);
    add_paragraph(m_reply.context, rules);
    while (!offer.passages.empty() && framed_passages(offer.passages).size() > room())
      offer.passages.pop_back();
    add_paragraph(m_reply.context, deliver(offer, rules));
    if (m_quiet_prompts == k_prompts_before_nudge && !clients::is_headless(m_hook.client, m_event))
      add_paragraph(m_reply.context, nudge());
  }

  // A rule that recall found is opened whole, and leaves the offer.
  std::string rules_for(Offer& offer) {
    const steering::Rulebook book(m_workspace.project());
    steering::Rules rules = book.called_for(m_event.prompt);
    std::ranges::copy(announce_step(m_hook, book, m_reply), std::back_inserter(rules));
    std::erase_if(offer.passages, [&](const recall::Passage& passage) {
      const steering::Anchor* rule = book.at(passage.path, passage.line);
      if (rule != nullptr) rules.push_back(rule);
      return rule != nullptr;
    });
    return room() < k_least_room ? "" : open_rules(m_hook, book, rules, std::min(room(), k_rule_bytes));
  }

  std::string framed_passages(const std::vector<recall::Passage>& passages) const {
    return frame_passages(passages, m_workspace.project(), m_event.cwd);
  }

  Result<> count_prompt(RecallLog& log, const Offer& offer, const std::string& text) {
    const bool repeats = text.empty() && !offer.passages.empty();
    TRY(log.record({util::now(), std::string(m_hook.client.name()), m_event.session,
                    repeats ? "this context was already shown the matching passages" : offer.reason, text}));
    TRY(log.count(text.empty() ? "silences" : "fires"));
    if (m_workspace.config().nudge && !m_event.from_machine && !m_event.session.empty())
      m_quiet_prompts = TRY(state::Queue(*m_hook.database()).count_quiet_prompt(m_event.session));
    return log.count(activity_counter(m_hook.client));
  }

  // The text for the model, less what this context has seen. Claiming and recording are one
  // transaction, so two hooks on one prompt speak once. With no state, a repeat is better than silence.
  std::string deliver(const Offer& offer, const std::string& rules) {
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
      return count_prompt(log, only_rules ? Offer{.reason = "the prompt cites or matches a rule"} : offer,
                          injected);
    });
    return text ? *text : framed_passages(offer.passages);
  }

  HookCall& m_hook;
  const Workspace& m_workspace;
  const clients::Event& m_event;
  clients::Reply m_reply;
  std::int64_t m_quiet_prompts = 0;
};

}  // namespace

clients::Reply on_prompt(HookCall& hook) {
  capture_markers(hook);
  return hook.event.from_machine ? PromptHandler(hook).for_machine() : PromptHandler(hook).for_person();
}

}  // namespace bellek::app
