#include "session/compaction.hpp"

#include <algorithm>
#include <array>
#include <cassert>

#include "clients/event.hpp"
#include "conversations/saved_cap.hpp"
#include "session/briefing.hpp"
#include "session/conversation.hpp"
#include "state/conversations.hpp"
#include "steering/rule_text.hpp"
#include "util/hash.hpp"

namespace bellek::session {
namespace {

using state::OpenRules;
using steering::AutoNote;
using steering::Rules;

constexpr size_t k_stepper_bytes = 1500;
// Rules leave the cap this much of the first part, if they can.
constexpr size_t k_cap_bytes = 4500;
constexpr size_t k_first_rule_bytes = 1500;
constexpr size_t k_further_rule_bytes = 9000;
// Between two paragraphs.
constexpr size_t k_gap = 2;

// The layout of the parts.
class CompactionRestore {
 public:
  // `arriving` is how many of the parts will reach the model.
  CompactionRestore(HookCall& hook, std::string_view lead, size_t arriving)
      : m_hook(hook), m_book(hook.rules()), m_arriving(arriving) {
    steering::GoalAndPlan kept = goal_and_plan_after_rewinds(hook);
    // The first entry may halt the goal meanwhile, and the model reads this only once it goes on.
    if (kept.goal && kept.goal->status == state::Goal::Status::halted)
      kept.goal->status = state::Goal::Status::open;
    std::string& first = m_parts[0];
    first = lead;
    add_paragraph(first, kept.text(hook.context.session, steering::k_goal_bytes, k_stepper_bytes));
    const std::string briefing = hook.context.agent.empty()
                                     ? compaction_briefing(hook.workspace, hook.context.session)
                                     : subagent_briefing(hook.workspace, hook.event.agent_type);
    const size_t taken = first.size() + briefing.size() + k_cap_bytes;
    add_rules(kept, std::max(k_first_rule_bytes,
                             clients::k_context_limit - std::min(taken, clients::k_context_limit)));
    add_paragraph(first, briefing);
    if (hook.context.agent.empty()) add_cap();
  }

  const std::string& part(size_t number) const { return m_parts.at(number - 1); }

  // The first `count` parts. The context holds the rules in them from now on, and no others.
  std::string deliver(size_t count) {
    if (!m_rules.empty() && !m_hook.context.session.empty()) {
      m_hook.write<OpenRules>([&](OpenRules& table) -> Result<> {
        for (const AutoNote* rule : m_rules) {
          const bool is_lost = std::ranges::count(m_left, rule) > 0;
          TRY(table.set(m_hook.context, {std::string(rule->key), is_lost ? 0 : util::hash(rule->text)}));
        }
        return {};
      });
    }
    std::string text;
    for (size_t number = 1; number <= count; ++number) add_paragraph(text, part(number));
    return text;
  }

 private:
  void add_rules(const steering::GoalAndPlan& kept, size_t bytes) {
    const auto opened = m_hook.read<OpenRules>([&](OpenRules& table) { return table.of(m_hook.context); });
    Rules rules = kept.plan.current() != nullptr ? m_book.called_for(kept.plan.current()->text) : Rules();
    for (const auto& entry : opened) {
      if (const AutoNote* rule = m_book.find(entry.key)) rules.push_back(rule);
    }
    m_rules = m_book.closure(rules);
    m_left = m_rules;
    for (size_t at = 0; at < m_arriving; ++at) {
      const bool is_last = at + 1 == m_arriving;
      // The last part leaves the cap room for what it could not fit before.
      const size_t room = is_last ? k_further_rule_bytes - k_first_rule_bytes : k_further_rule_bytes;
      steering::RuleText given =
          steering::render_rules(m_hook.workspace.project(), m_left, at == 0 ? bytes : room, is_last);
      add_paragraph(m_parts.at(at), given.text);
      m_left = std::move(given.left);
    }
  }

  void add_cap() {
    if (!util::exists(m_hook.event.transcript)) return;
    std::array<size_t, clients::k_reply_parts> budgets{};
    std::ranges::transform(m_parts, budgets.begin(), [](const std::string& part) {
      return clients::k_context_limit - std::min(clients::k_context_limit, part.size() + k_gap);
    });
    const auto cap = conversations::cap_for_hook(m_hook.workspace, m_hook.event.transcript,
                                                 std::span(budgets).first(m_arriving));
    if (!m_hook.succeeded(cap, state::FailureKind::capture)) return;
    for (size_t at = 0; at < cap->size(); ++at) add_paragraph(m_parts.at(at), (*cap)[at]);
  }

  HookCall& m_hook;
  const steering::Rulebook& m_book;
  size_t m_arriving;
  std::array<std::string, clients::k_reply_parts> m_parts;
  Rules m_rules;
  Rules m_left;  // that no part has room for
};

}  // namespace

size_t parts_at_once(const HookCall& hook) {
  return clients::takes_parts_at_once(hook.client) ? clients::k_reply_parts : 1;
}

steering::Compacted reported_compaction(const HookCall& hook) {
  using enum steering::CanHalt;
  if (!clients::can_halt(hook.client, hook.event)) return {no};
  return {hook.event.kind == clients::EventKind::session_start ? with_context : without_context};
}

std::optional<steering::Compacted> compaction_in_transcript(HookCall& hook) {
  if (!hook.is_main_agent() || hook.database() == nullptr) return std::nullopt;
  const auto position = [&](state::RecallLog& log) { return log.compaction_cursor(hook.context.session); };
  const std::uint64_t before = hook.read<state::RecallLog>(position);
  const auto check = clients::check_compaction(hook.client, hook.event, before);
  if (check.offset == before) return std::nullopt;

  bool is_first = false;  // of the hooks that have seen this part of the transcript
  const bool is_stored = hook.write<state::RecallLog>([&](state::RecallLog& log) -> Result<> {
    is_first = TRY(position(log)) == before;
    if (!is_first) return {};
    if (check.compacted) TRY(log.forget_shown(hook.context));
    return log.set_compaction_cursor(hook.context.session, check.offset);
  });
  return is_stored && is_first && check.compacted ? std::optional(reported_compaction(hook)) : std::nullopt;
}

void restore_context(HookCall& hook) {
  // The further entries are installed for the start of a context, and not for a person's prompt.
  const bool is_persons_prompt = hook.event.kind == clients::EventKind::prompt && !hook.event.from_machine;
  CompactionRestore restore(hook, hook.suggested.lead,
                            is_persons_prompt ? parts_at_once(hook) : clients::k_reply_parts);
  const size_t before = hook.suggested.lead.size();
  hook.suggested.lead = restore.deliver(parts_at_once(hook));
  hook.suggested.said.emplace_back(Cause::compaction, hook.suggested.lead.size() - before);
}

std::string further_part(HookCall& hook, size_t part) {
  assert(part >= 2);
  return part > clients::k_reply_parts ? "" : CompactionRestore(hook, "", clients::k_reply_parts).part(part);
}

}  // namespace bellek::session
