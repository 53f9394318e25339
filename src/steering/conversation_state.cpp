#include "steering/conversation_state.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>

#include "store/secrets.hpp"
#include "util/text.hpp"

namespace bellek::steering {
namespace {

using enum Goal::Status;

constexpr std::int64_t k_stall_limit = 3;
constexpr double k_hour = 3600;
constexpr size_t k_reason_bytes = 500;

std::string clean(std::string_view text) {
  return std::string(util::trim(store::sanitised(text)));
}

// Why a goal that has just been counted must end; empty if it may go on.
std::string exhausted_limit(const Goal& goal, std::int64_t now) {
  if (goal.stalls >= k_stall_limit)
    return fmt::format("it stalled: in {} continuations neither the files, HEAD nor the step changed",
                       k_stall_limit);
  if (goal.continuations >= goal.continuation_limit)
    return "it used its budget of " +
           util::counted(static_cast<size_t>(goal.continuation_limit), "continuation");
  if (seconds_spent(goal, now) >= goal.seconds_limit)
    return fmt::format("it used its budget of {:.3g} hours",
                       static_cast<double>(goal.seconds_limit) / k_hour);
  return {};
}

// Applies one event to a transition that starts as the old state with no effects.
class EventHandler {
 public:
  EventHandler(Transition& transition, std::int64_t now, bool stop_after_compaction)
      : m_state(transition.state),
        m_effects(transition.effects),
        m_now(now),
        m_halts(stop_after_compaction) {}

  void operator()(const SessionStarted& /*event*/) { enter(Phase::waiting); }

  void operator()(const Compacted& event) {
    // A compaction between turns is the person's own, so there is nothing to halt.
    const bool halts = m_halts && m_state.phase != Phase::waiting;
    m_effects.restore_context = !halts || event.can_halt != CanHalt::without_context;
    if (!halts) return;
    if (event.can_halt == CanHalt::no) {
      m_state.phase = Phase::to_be_halted;
    } else {
      halt(m_effects.restore_context ? Phase::waiting : Phase::halted_without_context);
    }
  }

  void operator()(const PersonPrompted& event) {
    m_effects.restore_context = event.follows_compaction || m_state.phase == Phase::halted_without_context;
    if (!event.is_command && has_unfinished_goal()) pause_or_resume(event);
    m_state.phase = Phase::working;
  }

  void operator()(const MachinePrompted& event) {
    enter(Phase::working);
    if (event.compaction) (*this)(*event.compaction);
  }

  void operator()(const ToolFinished& event) {
    (*this)(MachinePrompted{event.compaction});
    if (is_halt_due()) halt(Phase::waiting);
  }

  void operator()(const AgentStopped& event) {
    if (is_halt_due()) halt(Phase::waiting);
    if (m_state.has_open_goal() && !event.leaves_goal_alone)
      m_effects.news = event.has_background_tasks ? GoalNews::waits : continue_or_end(event.progress);
    enter(m_effects.news == GoalNews::continues ? Phase::working : Phase::waiting);
  }

  void operator()(const GoalRewound& /*event*/) {
    if (has_unfinished_goal()) set_status(ended, "the person rewound past it", m_now);
  }

  void operator()(const GoalSet& event) { m_state.goal = event.goal; }

  void operator()(const GoalCommand& command) {
    using Action = GoalCommand::Action;
    // A goal that is over cannot be resumed, or an agent could undo the limit that ended it.
    if (command.action == Action::done ? !m_state.goal : !has_unfinished_goal()) {
      m_effects.news = GoalNews::refused;
      return;
    }
    if (command.action == Action::done) set_status(done, "", m_now);
    if (command.action == Action::clear) set_status(ended, "it was cleared", m_now);
    if (command.action == Action::pause) set_status(paused, command.reason, m_now);
    if (command.action == Action::resume) set_status(open, "", m_now);
  }

 private:
  bool has_unfinished_goal() const { return m_state.goal && is_unfinished(*m_state.goal); }
  bool is_halt_due() const { return m_halts && m_state.phase == Phase::to_be_halted; }

  void enter(Phase phase) {
    const bool awaits_person =
        m_state.phase == Phase::to_be_halted || m_state.phase == Phase::halted_without_context;
    if (!awaits_person) m_state.phase = phase;
  }

  void halt(Phase phase) {
    m_state.phase = phase;
    m_effects.halt = true;
    if (m_state.has_open_goal()) set_status(halted, "stopped after a compaction", m_now);
  }

  void set_status(Goal::Status status, std::string_view reason, std::int64_t at) {
    assert(m_state.goal);
    Goal& goal = *m_state.goal;
    goal.seconds_spent = seconds_spent(goal, at);
    goal.since = at;
    goal.status = status;
    goal.reason = util::shorten(util::one_line(clean(reason)), k_reason_bytes);
  }

  void pause_or_resume(const PersonPrompted& prompt) {
    const Goal::Status before = m_state.goal->status;
    if (before == open && !prompt.follows_interrupt) return;
    // No hook runs at an interrupt, so the goal's clock stops where the agent was last heard of.
    if (before == open) set_status(paused, "the person interrupted", m_state.phase ? m_state.seen_at : m_now);
    m_effects.news = before == open ? GoalNews::interrupted : GoalNews::still_paused;
    if (before != halted && !prompt.asks_to_resume) return;
    set_status(open, "", m_now);
    m_state.goal->stalls = 0;
    m_effects.news = GoalNews::resumed;
  }

  GoalNews continue_or_end(std::uint64_t progress) {
    Goal& goal = *m_state.goal;
    goal.stalls = goal.continuations > 0 && progress == goal.progress ? goal.stalls + 1 : 0;
    goal.progress = progress;
    if (const std::string limit = exhausted_limit(goal, m_now); !limit.empty()) {
      set_status(ended, limit, m_now);
      return GoalNews::ended;
    }
    ++goal.continuations;
    return GoalNews::continues;
  }

  ConversationState& m_state;
  Effects& m_effects;
  std::int64_t m_now;
  bool m_halts;
};

}  // namespace

Transition step(ConversationState state, const ConversationEvent& event, std::int64_t now,
                bool stop_after_compaction) {
  Transition transition{std::move(state)};
  std::visit(EventHandler(transition, now, stop_after_compaction), event);
  return transition;
}

Effects Transition::effects_if_not_stored() const {
  return {.restore_context =
              effects.restore_context || (effects.halt && state.phase == Phase::halted_without_context)};
}

Result<Goal> new_goal(std::string_view text, const store::Config& limits, std::int64_t now) {
  if (text.size() > k_goal_bytes) {
    return fail(Fault::misuse, "a goal is at most {} bytes; put the details in a file and name that",
                k_goal_bytes);
  }
  if (clean(text).empty()) return fail(Fault::misuse, "say what the goal is: bellek goal set TEXT");
  return Goal{.text = clean(text),
              .continuation_limit = limits.goal_continuations,
              .seconds_limit = std::llround(limits.goal_hours * k_hour),
              .since = now};
}

std::int64_t seconds_spent(const Goal& goal, std::int64_t now) {
  return goal.seconds_spent + (goal.status == open ? std::max<std::int64_t>(0, now - goal.since) : 0);
}

bool is_unfinished(const Goal& goal) {
  return goal.status != done && goal.status != ended;
}

std::string_view name_of(Goal::Status status) {
  if (status == open) return "open";
  if (status == done) return "done";
  return status == ended ? "ended" : "paused";
}

std::string describe(const Goal& goal) {
  if (goal.status == open)
    return fmt::format("open, {} of {} continuations", goal.continuations, goal.continuation_limit);
  return fmt::format("{}{}{}", name_of(goal.status), goal.reason.empty() ? "" : ": ", goal.reason);
}

}  // namespace bellek::steering
