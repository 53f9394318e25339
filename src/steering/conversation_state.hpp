#pragma once

#include <variant>

#include "state/conversations.hpp"
#include "store/config.hpp"

// The life of a conversation, as one state machine.
//
// A conversation has a phase, which says whether its agent is at work, and it may have a goal. While a goal
// is open, bellek tells the agent to continue each time it stops. Every hook and every `goal` command
// describes what has happened as an ConversationEvent, and step() returns the new state and the effects that
// the caller must carry out. step() is pure: it reads no file and no clock, and nothing else changes a phase
// or a goal.
//
// With the setting stop_after_compaction, the agent is halted when its context has been compacted, so that
// the person can look before it goes on. Clients differ in when a hook may halt them, which gives two more
// phases. `to_be_halted` waits for a hook that may. `halted_without_context` remembers that the halt
// swallowed the restored context, so the next prompt must bring it. The agent's own work and stops do not
// leave those phases, except by a halt.
//
// tests/unit/steering/conversation_state_test.cpp has the table of transitions.
namespace bellek::steering {

using state::Goal;
using Phase = state::Presence::Phase;

struct ConversationState {
  std::optional<Phase> phase;  // none until a hook has heard of the conversation
  std::int64_t seen_at = 0;    // when a hook last did
  std::optional<Goal> goal;

  bool has_open_goal() const { return goal && goal->status == Goal::Status::open; }
  bool operator==(const ConversationState&) const = default;
};

// Whether the hook that learns of a compaction can halt the agent.
enum class CanHalt : std::uint8_t {
  no,
  with_context,     // the reply that halts it also carries the restored context
  without_context,  // the client drops the context of a reply that halts
};

struct SessionStarted {};
// The client has an event of its own for a compaction.
struct Compacted {
  CanHalt can_halt = CanHalt::no;
};
struct PersonPrompted {
  bool follows_compaction = false;
  bool is_command = false;  // it was one of bellek's commands, so it says nothing else about the goal
  bool asks_to_resume = false;
  bool follows_interrupt = false;
};
// Such as a task's notification, or a goal's continuation.
struct MachinePrompted {
  std::optional<Compacted> compaction;  // that the transcript shows
};
struct ToolFinished {
  std::optional<Compacted> compaction;
};
struct AgentStopped {
  bool leaves_goal_alone = false;  // as when the client's own goal feature drives the conversation
  bool has_background_tasks = false;
  std::uint64_t progress = 0;  // a hash of the work as it is
};
// The person took back the turn that set the goal.
struct GoalRewound {};
struct GoalSet {
  Goal goal;
};
struct GoalCommand {
  enum class Action : std::uint8_t { done, clear, pause, resume };
  Action action;
  std::string reason;  // for a pause
};

using ConversationEvent = std::variant<SessionStarted, Compacted, PersonPrompted, MachinePrompted,
                                       ToolFinished, AgentStopped, GoalRewound, GoalSet, GoalCommand>;

// What the agent or the person must be told about the goal.
enum class GoalNews : std::uint8_t {
  none,
  resumed,
  interrupted,   // the person's interrupt has paused it
  still_paused,  // a prompt has left it paused
  waits,         // the agent stopped while its background tasks run, so it is not sent on
  continues,     // the agent is sent on
  ended,         // by one of its limits
  refused,       // a command does not apply to it, and has changed nothing
};

struct Effects {
  bool restore_context = false;  // give the agent what the compaction took
  bool halt = false;
  GoalNews news = GoalNews::none;

  bool operator==(const Effects&) const = default;
};

struct Transition {
  ConversationState state;
  Effects effects;

  // The effects that hold if the new state could not be stored. An agent is halted or sent on only once that
  // is recorded, so no fault can keep it in a loop or cost it its context.
  Effects effects_if_not_stored() const;
};

Transition step(ConversationState state, const ConversationEvent& event, std::int64_t now,
                bool stop_after_compaction);

inline constexpr size_t k_goal_bytes = 2000;

// Fault::misuse if the text is empty or past the limit.
Result<Goal> new_goal(std::string_view text, const store::Config& limits, std::int64_t now);

// Neither done nor ended.
bool is_unfinished(const Goal& goal);
// A pause does not count.
std::int64_t seconds_spent(const Goal& goal, std::int64_t now);
std::string_view name_of(Goal::Status status);
// "open, 3 of 200 continuations", "paused: which database?"
std::string describe(const Goal& goal);

}  // namespace bellek::steering
