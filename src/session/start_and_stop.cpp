#include "map/operations.hpp"
#include "recall/translation.hpp"
#include "session/briefing.hpp"
#include "session/compaction.hpp"
#include "session/handlers.hpp"
#include "state/conversations.hpp"

namespace bellek::session {

using state::FailureKind;

void on_session_start(HookCall& hook) {
  const clients::Event& event = hook.event;
  hook.write<state::RecallLog>([&](state::RecallLog& log) -> Result<> {
    if (event.context_reset) TRY(log.forget_shown(hook.context));
    if (event.context_reset && !event.compacted) TRY(state::OpenRules(*hook.database()).forget(hook.context));
    return log.count(state::hook_counter(hook.client.name()));
  });
  if (event.compacted) {
    react_to(hook, reported_compaction(hook));
    return;
  }
  react_to(hook, steering::SessionStarted());

  const recall::Searcher searcher(hook.workspace, k_page_byte_limit);
  if (clients::takes_briefing_at_start(hook.client, event)) add_briefing(hook, searcher);
  std::string& notice = hook.reply.notice;
  if (const auto& problems = hook.workspace.config().problems; !problems.empty())
    add_paragraph(notice, "bellek: " + problems.front());
  if (const auto problem = recall::translation_problem(hook.workspace))
    add_paragraph(notice, "bellek: " + *problem);
  if (hook.met_damage()) add_paragraph(notice, "bellek: its state is damaged; run `bellek doctor --fix`.");
  start_indexing(hook, searcher);
  hook.succeeded(map::renew_map_summary(hook.workspace), FailureKind::indexer);
}

void on_stop(HookCall& hook) {
  steering::AgentStopped stopped{.has_background_tasks = hook.event.has_background_tasks};
  // These facts take the transcript and git, so they are gathered only for an open goal. One that is opened
  // meanwhile is left alone until the next stop.
  stopped.leaves_goal_alone =
      !state_of(hook).has_open_goal() || clients::has_own_goal(hook.client, hook.event);
  if (!stopped.leaves_goal_alone) {
    const steering::GoalAndPlan kept = goal_and_plan_after_rewinds(hook);
    if (!kept.goal)
      add_paragraph(hook.reply.notice, "bellek: the goal has ended, because you rewound past it.");
    if (kept.goal && !stopped.has_background_tasks) stopped.progress = progress_mark(hook, kept.plan);
  }
  react_to(hook, stopped);
  // The turn is over already, so a halt only needs its explanation.
  add_paragraph(hook.reply.notice, std::exchange(hook.reply.halt, ""));
  note_end_of_turn(hook);
}

void start_indexing(HookCall& hook, const recall::Searcher& searcher) {
  if (const std::string notice = searcher.model_change_notice(); !notice.empty() && hook.is_first(notice))
    add_paragraph(hook.reply.notice, "bellek: " + notice);
  if (searcher.health().damage) hook.workspace.count_failure(FailureKind::index, *searcher.health().damage);
  hook.succeeded(searcher.catch_up_in_background(), FailureKind::indexer);
}

void add_briefing(HookCall& hook, const recall::Searcher& searcher) {
  const Briefed agent{hook.event.session, goal_and_plan(hook), clients::is_headless(hook.client, hook.event)};
  hook.suggested.say(Cause::briefing, session_briefing(hook.workspace, searcher.index(), agent));
}

}  // namespace bellek::session
