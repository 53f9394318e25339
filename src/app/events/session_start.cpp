#include "app/events/session_start.hpp"

#include "app/code_map/code_map.hpp"
#include "app/conversation/briefing.hpp"
#include "app/events/course_keeping.hpp"
#include "app/events/presence.hpp"
#include "app/events/reentry.hpp"
#include "app/retrieval/translation.hpp"
#include "state/open_rules.hpp"

namespace bellek::app {

using state::FailureKind;
using Phase = state::Presence::Phase;

clients::Reply on_session_start(HookCall& hook) {
  const clients::Event& event = hook.event;
  hook.write<state::RecallLog>([&](state::RecallLog& log) -> Result<> {
    if (event.context_reset) TRY(log.forget_shown(hook.context));
    if (event.context_reset && !event.compacted) TRY(state::OpenRules(*hook.database()).forget(hook.context));
    return log.count(activity_counter(hook.client));
  });
  if (event.compacted) return after_compaction(hook);
  note_presence(hook, Phase::waiting);
  const Searcher searcher(hook.workspace, k_page_byte_limit);
  clients::Reply reply{clients::takes_briefing_at_start(hook.client, event) ? briefing_for(hook, searcher)
                                                                            : ""};
  if (const auto& problems = hook.workspace.config().problems; !problems.empty())
    add_paragraph(reply.notice, "bellek: " + problems.front());
  if (const auto problem = translation_problem(hook.workspace))
    add_paragraph(reply.notice, "bellek: " + *problem);
  if (hook.met_damage())
    add_paragraph(reply.notice, "bellek: its state is damaged; run `bellek doctor --fix`.");
  start_indexing(hook, searcher, reply);
  hook.succeeded(renew_map_summary(hook.workspace), FailureKind::indexer);
  return reply;
}

void start_indexing(HookCall& hook, const Searcher& searcher, clients::Reply& reply) {
  if (const std::string notice = searcher.model_change_notice(); !notice.empty() && hook.is_first(notice))
    add_paragraph(reply.notice, "bellek: " + notice);
  if (searcher.health().damage) hook.workspace.count_failure(FailureKind::index, *searcher.health().damage);
  hook.succeeded(searcher.catch_up_in_background(), FailureKind::indexer);
}

std::string briefing_for(HookCall& hook, const Searcher& searcher) {
  return session_briefing(
      hook.workspace, searcher.index(),
      {hook.event.session, course_of(hook), clients::is_headless(hook.client, hook.event)});
}

}  // namespace bellek::app
