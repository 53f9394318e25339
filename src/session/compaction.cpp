#include "session/compaction.hpp"

#include <algorithm>
#include <array>

#include "clients/event.hpp"
#include "conversations/saved_cap.hpp"
#include "session/briefing.hpp"
#include "session/presence.hpp"
#include "session/steering.hpp"
#include "state/conversations.hpp"
#include "steering/goal.hpp"
#include "steering/rule_text.hpp"
#include "util/clock.hpp"
#include "util/hash.hpp"

namespace bellek::session {
namespace {

using state::OpenRules;
using steering::AutoNote;
using steering::Rules;
using Phase = state::Presence::Phase;

constexpr size_t k_stepper_bytes = 1500;
// Rules leave the cap this much of the first part, if they can.
constexpr size_t k_cap_bytes = 4500;
constexpr size_t k_least_rule_bytes = 1500;
constexpr size_t k_further_rule_bytes = 9000;
// Between two paragraphs.
constexpr size_t k_gap = 2;

constexpr const char* k_halt_message =
    "bellek stopped the agent after the compaction, as stop_after_compaction asks. Your next prompt resumes "
    "it, with its goal, plan, rules and your earlier words.";

// Each hook entry makes this for itself, from nothing that another entry changes.
class Reentry {
 public:
  // `arriving` is how many of the parts will reach the model.
  Reentry(HookCall& hook, std::string_view lead, size_t arriving = clients::k_reply_parts)
      : m_hook(hook), m_book(hook.rules()), m_arriving(arriving) {
    steering::GoalAndPlan course = course_after_rewinds(hook);
    // The first entry may halt the goal meanwhile, and the model reads this only once it goes on.
    if (course.goal && course.goal->status == state::Goal::Status::halted)
      course.goal->status = state::Goal::Status::open;
    std::string& first = m_parts[0];
    first = lead;
    add_paragraph(first, course.text(hook.context.session, steering::k_goal_bytes, k_stepper_bytes));
    const std::string briefing = hook.context.agent.empty()
                                     ? compaction_briefing(hook.workspace, hook.context.session)
                                     : subagent_briefing(hook.workspace, hook.event.agent_type);
    const size_t taken = first.size() + briefing.size() + k_cap_bytes;
    add_rules(course, std::max(k_least_rule_bytes,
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
  void add_rules(const steering::GoalAndPlan& course, size_t bytes) {
    const auto opened = m_hook.read<OpenRules>([&](OpenRules& table) { return table.of(m_hook.context); });
    Rules rules = course.plan.current() != nullptr ? m_book.called_for(course.plan.current()->text) : Rules();
    for (const auto& entry : opened) {
      if (const AutoNote* rule = m_book.find(entry.key)) rules.push_back(rule);
    }
    m_rules = m_book.closure(rules);
    m_left = m_rules;
    for (size_t at = 0; at < m_arriving; ++at) {
      const bool is_last = at + 1 == m_arriving;
      // The last part leaves the cap room for what it could not fit before.
      const size_t room = is_last ? k_further_rule_bytes - k_least_rule_bytes : k_further_rule_bytes;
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

// Moves the conversation to a phase, and holds its goal if that phase is a stop. False if it was not stored.
bool set_phase(HookCall& hook, Phase phase) {
  return hook.write<state::Conversations>([&](state::Conversations& conversations) -> Result<> {
    TRY(conversations.set_presence(presence_now(hook, phase)));
    auto goal = TRY(conversations.goal(hook.context.session));
    if (phase == Phase::to_be_halted || !goal || goal->status != state::Goal::Status::open) return {};
    steering::change_status(*goal, state::Goal::Status::halted, "stopped after a compaction", util::now());
    return conversations.set_goal(hook.context.session, *goal);
  });
}

// Not after a compaction that the person asked for between turns, which some clients report only with the
// next prompt.
bool wants_halt(HookCall& hook) {
  if (!hook.workspace.config().stop_after_compaction || !hook.is_main_agent()) return false;
  const auto presence = hook.presence();
  return !presence || presence->phase != Phase::waiting;
}

}  // namespace

size_t parts_at_once(const HookCall& hook) {
  return clients::takes_parts_at_once(hook.client) ? clients::k_reply_parts : 1;
}

bool notice_compaction(HookCall& hook) {
  if (!hook.is_main_agent()) return false;
  const auto position = [&](state::RecallLog& log) { return log.compaction_cursor(hook.context.session); };
  const std::uint64_t before = hook.read<state::RecallLog>(position);
  if (hook.database() == nullptr) return false;
  const auto check = clients::check_compaction(hook.client, hook.event, before);
  bool is_ours = false;
  return check.offset != before && hook.write<state::RecallLog>([&](state::RecallLog& log) -> Result<> {
    is_ours = TRY(position(log)) == before;
    if (is_ours && check.compacted) TRY(log.forget_shown(hook.context));
    return is_ours ? log.set_compaction_cursor(hook.context.session, check.offset) : Result<>();
  }) && is_ours &&
         check.compacted;
}

clients::Reply after_compaction(HookCall& hook) {
  const bool halts = wants_halt(hook);
  const bool halts_now = halts && clients::can_halt(hook.client, hook.event);
  if (halts_now && hook.event.kind != clients::EventKind::session_start &&
      set_phase(hook, Phase::halted_without_context))
    return {.halt = k_halt_message};
  clients::Reply reply{Reentry(hook, "").deliver(parts_at_once(hook))};
  if (halts && set_phase(hook, halts_now ? Phase::waiting : Phase::to_be_halted) && halts_now)
    reply.halt = k_halt_message;
  return reply;
}

std::string reentry_after(HookCall& hook, std::string_view lead) {
  return Reentry(hook, lead, parts_at_once(hook)).deliver(parts_at_once(hook));
}

std::string halt_if_due(HookCall& hook) {
  if (!hook.workspace.config().stop_after_compaction || !hook.is_main_agent()) return {};
  const auto presence = hook.presence();
  const bool is_due = presence && presence->phase == Phase::to_be_halted;
  return is_due && set_phase(hook, Phase::waiting) ? k_halt_message : "";
}

std::string reentry_part(HookCall& hook, size_t part) {
  return part > clients::k_reply_parts ? "" : Reentry(hook, "").part(part);
}

}  // namespace bellek::session
