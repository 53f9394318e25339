#include "session/conversation.hpp"

#include <algorithm>

#include "conversations/activity.hpp"
#include "state/activity.hpp"
#include "steering/orders.hpp"
#include "store/secrets.hpp"
#include "util/clock.hpp"
#include "util/markdown.hpp"
#include "util/text.hpp"
#include "workspace/frame.hpp"

namespace bellek::session {
namespace {

using state::Conversations;
using state::Presence;
using steering::Plan;

// An agent that stays in one phase and place is noted this seldom, so most tool calls write nothing.
constexpr std::int64_t k_presence_seconds = 30;

// What state.db holds of a conversation.
struct Stored {
  std::optional<Presence> presence;
  std::optional<state::Goal> goal;

  steering::ConversationState state() const {
    return presence ? steering::ConversationState{presence->phase, presence->seen_at, goal}
                    : steering::ConversationState{.goal = goal};
  }
};

Result<Stored> load(Conversations& conversations, std::string_view session) {
  return Stored{TRY(conversations.presence(session)), TRY(conversations.goal(session))};
}

Stored load(HookCall& hook) {
  return hook.read<Conversations>([&](auto& table) { return load(table, hook.context.session); });
}

bool is_outdated(const std::optional<Presence>& stored, const Presence& now) {
  return !stored || stored->phase != now.phase || stored->worktree != now.worktree ||
         now.seen_at - stored->seen_at >= k_presence_seconds;
}

using state::Activity;

constexpr std::int64_t k_just_edited_seconds = std::int64_t{15} * 60;
constexpr size_t k_answer_bytes = 8000;
constexpr size_t k_line_bytes = 200;

std::string outcome_of(std::string_view answer) {
  const std::string visible = util::without_comments(util::printable(util::head(answer, k_answer_bytes)));
  return util::shorten(util::one_line(store::redact(visible)), k_line_bytes);
}

// A subagent and its own parent take turns.
bool is_rival(const state::Context& ours, const state::Context& theirs) {
  if (theirs.session != ours.session) return true;
  return !ours.agent.empty() && !theirs.agent.empty() && theirs.agent != ours.agent;
}

}  // namespace

steering::ConversationState state_of(HookCall& hook) {
  return hook.is_main_agent() ? load(hook).state() : steering::ConversationState();
}

steering::Transition advance(HookCall& hook, const steering::ConversationEvent& event) {
  const bool halts = hook.workspace.config().stop_after_compaction;
  if (!hook.is_main_agent()) return steering::step({}, event, util::now(), false);

  const Stored seen = load(hook);
  auto transition = steering::step(seen.state(), event, util::now(), halts);
  const auto& phase = transition.state.phase;
  if (transition.state.goal == seen.goal && !(phase && is_outdated(seen.presence, presence_of(hook, *phase))))
    return transition;

  // A command may have changed the goal meanwhile, so the step is taken again under the lock.
  const bool is_stored = hook.write<Conversations>([&](Conversations& conversations) -> Result<> {
    const Stored stored = TRY(load(conversations, hook.context.session));
    transition = steering::step(stored.state(), event, util::now(), halts);
    if (phase) TRY(conversations.set_presence(presence_of(hook, *phase)));
    const auto& goal = transition.state.goal;
    return goal == stored.goal ? Result<>() : conversations.set_goal(hook.context.session, *goal);
  });
  return is_stored ? transition : steering::Transition{seen.state(), transition.effects_if_not_stored()};
}

void note_subagent_at_work(HookCall& hook) {
  const std::string& session = hook.context.session;
  if (session.empty() || hook.context.agent.empty()) return;
  const auto before = load(hook).presence;
  if (before && util::now() - before->seen_at < k_presence_seconds) return;
  hook.write<Conversations>([&](Conversations& conversations) -> Result<> {
    Presence presence =
        TRY(conversations.presence(session)).value_or(presence_of(hook, steering::Phase::working));
    presence.seen_at = util::now();
    return conversations.set_presence(presence);
  });
}

Presence presence_of(const HookCall& hook, steering::Phase phase) {
  return {hook.context.session, std::string(hook.client.name()),
          worktree_of(hook.workspace.project(), hook.event.cwd).string(), util::now(), phase};
}

steering::GoalAndPlan goal_and_plan(HookCall& hook) {
  if (!hook.is_main_agent()) return {};
  auto loaded = hook.read<Conversations>(
      [&](auto& table) { return steering::load_goal_and_plan(table, hook.context.session); });
  if (loaded.goal && !hook.workspace.holds(hook.event.cwd)) loaded.home = hook.workspace.project().root;
  return loaded;
}

std::optional<Plan> take_moved_plan(HookCall& hook) {
  const std::string& session = hook.context.session;
  if (!hook.is_main_agent() ||
      !hook.read<Conversations>([&](auto& table) { return table.has_unshown_plan(session); }))
    return std::nullopt;
  Plan plan;
  hook.write<Conversations>([&](Conversations& conversations) -> Result<> {
    plan = Plan::parse(TRY(conversations.plan(session)));
    return conversations.mark_plan_shown(session);
  });
  return plan;
}

void follow_todos(HookCall& hook, const clients::TodoUpdate& todos) {
  if (!hook.is_main_agent()) return;
  hook.write<Conversations>([&](Conversations& conversations) -> Result<> {
    const std::string before = TRY(conversations.plan(hook.context.session));
    Plan plan = Plan::parse(before);
    plan.follow(todos);
    return plan.serialise() == before ? Result<>()
                                      : conversations.set_plan(hook.context.session, plan.serialise());
  });
}

void cancel_plan_if_asked(HookCall& hook) {
  if (goal_and_plan(hook).plan.current() != nullptr && steering::cancels_plan(hook.event.prompt) &&
      hook.write<Conversations>([&](auto& table) { return table.set_plan(hook.context.session, ""); }))
    add_paragraph(hook.reply.notice, "bellek: the plan is cleared.");
}

void note_edits(HookCall& hook, const std::vector<Place>& files) {
  if (files.empty() || hook.context.session.empty()) return;
  hook.write<Activity>([&](Activity& activity) -> Result<> {
    for (const auto& [worktree, path] : files) TRY(activity.note_edit(hook.context, worktree.string(), path));
    return {};
  });
}

void note_end_of_turn(HookCall& hook) {
  if (!hook.is_main_agent()) return;
  const std::string& aside = hook.reply.notice;
  std::string outcome = outcome_of(hook.event.answer);
  if (!aside.empty()) outcome += fmt::format("{}({})", outcome.empty() ? "" : " ", aside);
  const state::Presence by = presence_of(hook, steering::Phase::waiting);
  hook.write<Activity>([&](Activity& activity) { return activity.end_turn(by, outcome); });
}

std::string warn_of_others(HookCall& hook, const std::vector<Place>& files) {
  std::vector<std::string> edited;
  std::int64_t latest = 0;
  for (const Place& file : files) {
    const auto edits = hook.read<Activity>([&](Activity& activity) {
      return activity.edits_of(file.worktree.string(), file.path, util::now() - k_just_edited_seconds);
    });
    const auto rival =
        std::ranges::find_if(edits, [&](const state::Edit& edit) { return is_rival(hook.context, edit.by); });
    if (rival == edits.end() || !hook.is_first("edited by another " + (file.worktree / file.path).string()))
      continue;
    edited.push_back(file.path);
    latest = std::max(latest, rival->at);
  }
  if (edited.empty()) return {};
  const std::string which = fmt::format(
      "bellek: another agent in this worktree edited {} {}",
      util::shorten(disarmed(conversations::files_line(edited)), 3 * k_line_bytes), util::ago(latest));
  if (!hook.is_first("advice on other agents")) return which + '.';
  return which +
         ", and may still be at work there. Read what is there now before you change it, and keep its "
         "changes.";
}

}  // namespace bellek::session
