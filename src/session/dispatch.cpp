#include "session/dispatch.hpp"

#include "clients/client.hpp"
#include "conversations/saved_cap.hpp"
#include "learning/capture.hpp"
#include "learning/store_writer.hpp"
#include "session/briefing.hpp"
#include "session/compaction.hpp"
#include "session/handlers.hpp"
#include "session/presence.hpp"
#include "session/scheduled_prompts.hpp"
#include "session/steering.hpp"
#include "util/text.hpp"
#include "workspace/marks.hpp"

namespace bellek::session {
namespace {

using clients::EventKind;
using state::FailureKind;
using Phase = state::Presence::Phase;

// More of a transcript than this is left to a detached process; this much takes about a millisecond.
constexpr std::uint64_t k_transcript_byte_limit = std::uint64_t{2} << 20U;

// From the transcript and from the payload, since neither is complete alone.
void capture_markers(HookCall& hook) {
  const clients::Event& event = hook.event;
  const fs::path& transcript =
      event.kind == EventKind::subagent_stop ? event.agent_transcript : event.transcript;
  const bool has_transcript = util::exists(transcript);
  const clients::AgentText answer{event.answer, event.session, event.cwd};
  bool has_answer = false;
  if (hook.database() != nullptr) {
    learning::Capture capture(hook.workspace, *hook.database());
    const auto read =
        has_transcript ? capture.from_transcript(transcript, k_transcript_byte_limit) : Result<>();
    if (!read && read.error().fault != Fault::busy) hook.succeeded(read, FailureKind::capture);
    has_answer = capture.from_spool() && capture.from_answer(answer);
  }
  if (!has_answer) hook.succeeded(learning::set_aside_markers(hook.workspace, answer), FailureKind::capture);
}

clients::Reply on_stop(HookCall& hook) {
  const std::string halt = halt_if_due(hook);
  clients::Reply reply = halt.empty() ? drive_goal(hook) : clients::Reply{.notice = halt};
  note_end_of_turn(hook, reply.notice);
  note_presence(hook, reply.go_on.empty() ? Phase::waiting : Phase::working);
  return reply;
}

clients::Reply dispatch(HookCall& hook) {
  const EventKind kind = hook.event.kind;
  if (kind == EventKind::session_start || kind == EventKind::prompt || kind == EventKind::stop ||
      kind == EventKind::subagent_stop)
    capture_markers(hook);
  switch (kind) {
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

    default:
      return {};
  }
}

// The person may have typed the same words, so a command among them is not passed over in silence.
clients::Reply on_scheduled_prompt(const Workspace& workspace, const clients::Client& client,
                                   clients::Event event) {
  event.from_machine = true;
  clients::Reply reply = handle_event(workspace, client, event, 1);
  if (util::contains(util::ascii_lower(util::head(event.prompt, 16)), "bellek "))
    add_paragraph(reply.notice,
                  "bellek: the agent scheduled a prompt with these words, so they were not carried out. If "
                  "the command is your own, run it at a terminal.");
  return reply;
}

bool keeps_course(const store::Project& project, std::string_view session) {
  const auto course = Workspace(project, true).read_state<state::Conversations>([&](auto& table) {
    return steering::load_goal_and_plan(table, session);
  });
  return course && (course->goal || course->plan.current() != nullptr);
}

}  // namespace

clients::Reply handle_event(const Workspace& workspace, const clients::Client& client,
                            const clients::Event& event, size_t part) {
  if (take_scheduled_prompt(workspace, event)) return on_scheduled_prompt(workspace, client, event);
  HookCall hook(workspace, client, event);
  if (part > 1) return {reentry_part(hook, part)};
  hook.succeeded(note_scheduled_prompts(workspace, event), FailureKind::state);
  hook.succeeded(leave_marks(client, event), FailureKind::state);
  hook.succeeded(learning::complete_interrupted_change(workspace), FailureKind::state);
  clients::Reply reply = dispatch(hook);
  if (hook.is_main_agent() && event.kind != EventKind::session_start && event.kind != EventKind::before_tool)
    hook.succeeded(conversations::follow_conversation(workspace, event.transcript), FailureKind::capture);
  add_paragraph(reply.notice, reply.halt);  // not every client shows the reason
  hook.tidy_if_due();
  return reply;
}

std::optional<store::Project> project_for(const clients::Client& client, const clients::Event& event,
                                          const fs::path& folder) {
  auto here = store::find_project(folder);
  const fs::path start = clients::starting_folder(client);
  const bool needs_course = event.kind == clients::EventKind::stop || event.compacted;
  if (start.empty() || (here && !needs_course)) return here;
  auto home = store::find_project(start);
  if (!here || !home) return here ? here : home;
  const bool is_kept_at_home = home->state_dir != here->state_dir && keeps_course(*home, event.session) &&
                               !keeps_course(*here, event.session);
  return is_kept_at_home ? home : here;
}

}  // namespace bellek::session
