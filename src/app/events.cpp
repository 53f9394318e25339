#include "app/events.hpp"

#include "app/activity.hpp"
#include "app/briefing.hpp"
#include "app/cap.hpp"
#include "app/capture.hpp"
#include "app/course.hpp"
#include "app/handlers.hpp"
#include "app/map.hpp"
#include "app/reentry.hpp"
#include "app/store_writer.hpp"
#include "app/translation.hpp"
#include "state/open_rules.hpp"

namespace bellek::app {
namespace {

using clients::EventKind;
using state::FailureKind;
using Phase = state::Presence::Phase;

// More of a transcript than this is left to a detached process; this much takes about a millisecond.
constexpr std::uint64_t k_transcript_byte_limit = std::uint64_t{2} << 20U;

clients::Reply dispatch(HookCall& hook) {
  switch (hook.event.kind) {
    case EventKind::session_start:
      return on_session_start(hook);
    case EventKind::prompt:
      return on_prompt(hook);
    case EventKind::before_tool:
      return with_translated_recall(hook, before_tool(hook));
    case EventKind::after_tool:
      return with_translated_recall(hook, after_tool(hook));
    case EventKind::subagent_start:
      return {subagent_briefing(hook.workspace, hook.event.agent_type)};
    case EventKind::stop:
      return with_translated_recall(hook, on_stop(hook));
    case EventKind::subagent_stop:
      capture_markers(hook);
      return {};
    default:
      return {};
  }
}

}  // namespace

clients::Reply on_session_start(HookCall& hook) {
  const clients::Event& event = hook.event;
  capture_markers(hook);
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

clients::Reply on_stop(HookCall& hook) {
  capture_markers(hook);
  const std::string halt = halt_if_due(hook);
  clients::Reply reply = halt.empty() ? drive_goal(hook) : clients::Reply{.notice = halt};
  note_end_of_turn(hook, reply.notice);
  note_presence(hook, reply.go_on.empty() ? Phase::waiting : Phase::working);
  return reply;
}

void capture_markers(HookCall& hook) {
  const clients::Event& event = hook.event;
  const fs::path& transcript =
      event.kind == EventKind::subagent_stop ? event.agent_transcript : event.transcript;
  const bool has_transcript = util::exists(transcript);
  const clients::AgentText answer{event.answer, event.session, event.cwd};
  bool has_answer = false;
  if (hook.database() != nullptr) {
    Capture capture(hook.workspace, *hook.database());
    const auto read =
        has_transcript ? capture.from_transcript(transcript, k_transcript_byte_limit) : Result<>();
    if (!read && read.error().fault != Fault::busy) hook.succeeded(read, FailureKind::capture);
    has_answer = capture.from_spool() && capture.from_answer(answer);
  }
  if (!has_answer) hook.succeeded(set_aside_markers(hook.workspace, answer), FailureKind::capture);
}

void start_indexing(HookCall& hook, const Searcher& searcher, clients::Reply& reply) {
  if (const std::string notice = searcher.model_change_notice(); !notice.empty() && hook.is_first(notice))
    add_paragraph(reply.notice, "bellek: " + notice);
  if (searcher.health().damage)
    hook.workspace.failures().count(FailureKind::index, searcher.health().damage->message);
  hook.succeeded(searcher.catch_up_in_background(), FailureKind::indexer);
}

std::string briefing_for(HookCall& hook, const Searcher& searcher) {
  return session_briefing(
      hook.workspace, searcher.index(),
      {hook.event.session, course_of(hook), clients::is_headless(hook.client, hook.event)});
}

clients::Reply handle_event(const Workspace& workspace, const clients::Client& client,
                            const clients::Event& event, size_t part) {
  HookCall hook(workspace, client, event);
  if (part > 1) return {reentry_part(hook, part)};
  hook.succeeded(complete_interrupted_change(workspace), FailureKind::state);
  clients::Reply reply = dispatch(hook);
  if (hook.is_main_agent() && event.kind != EventKind::session_start && event.kind != EventKind::before_tool)
    hook.succeeded(follow_conversation(workspace, event.transcript), FailureKind::capture);
  add_paragraph(reply.notice, reply.halt);  // not every client shows the reason
  hook.tidy_if_due();
  return reply;
}

std::string activity_counter(const clients::Client& client) {
  return fmt::format("hook:{}", client.name());
}

}  // namespace bellek::app
