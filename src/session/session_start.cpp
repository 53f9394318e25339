#include "map/operations.hpp"
#include "recall/translation.hpp"
#include "session/briefing.hpp"
#include "session/compaction.hpp"
#include "session/handlers.hpp"
#include "session/presence.hpp"
#include "session/steering.hpp"
#include "state/conversations.hpp"

namespace bellek::session {

using state::FailureKind;
using Phase = state::Presence::Phase;

clients::Reply on_session_start(HookCall& hook) {
  const clients::Event& event = hook.event;
  hook.write<state::RecallLog>([&](state::RecallLog& log) -> Result<> {
    if (event.context_reset) TRY(log.forget_shown(hook.context));
    if (event.context_reset && !event.compacted) TRY(state::OpenRules(*hook.database()).forget(hook.context));
    return log.count(state::hook_counter(hook.client.name()));
  });
  if (event.compacted) return after_compaction(hook);
  note_presence(hook, Phase::waiting);
  const recall::Searcher searcher(hook.workspace, k_page_byte_limit);
  clients::Reply reply{clients::takes_briefing_at_start(hook.client, event) ? briefing_for(hook, searcher)
                                                                            : ""};
  if (const auto& problems = hook.workspace.config().problems; !problems.empty())
    add_paragraph(reply.notice, "bellek: " + problems.front());
  if (const auto problem = recall::translation_problem(hook.workspace))
    add_paragraph(reply.notice, "bellek: " + *problem);
  if (hook.met_damage())
    add_paragraph(reply.notice, "bellek: its state is damaged; run `bellek doctor --fix`.");
  start_indexing(hook, searcher, reply);
  hook.succeeded(map::renew_map_summary(hook.workspace), FailureKind::indexer);
  return reply;
}

void start_indexing(HookCall& hook, const recall::Searcher& searcher, clients::Reply& reply) {
  if (const std::string notice = searcher.model_change_notice(); !notice.empty() && hook.is_first(notice))
    add_paragraph(reply.notice, "bellek: " + notice);
  if (searcher.health().damage) hook.workspace.count_failure(FailureKind::index, *searcher.health().damage);
  hook.succeeded(searcher.catch_up_in_background(), FailureKind::indexer);
}

std::string briefing_for(HookCall& hook, const recall::Searcher& searcher) {
  return session_briefing(
      hook.workspace, searcher.index(),
      {hook.event.session, course_of(hook), clients::is_headless(hook.client, hook.event)});
}

}  // namespace bellek::session
