#include "steering/conversation_state.hpp"

#include <gmock/gmock.h>

#include <random>

namespace bellek::steering {
namespace {

using enum Phase;
using enum Goal::Status;
using Action = GoalCommand::Action;

constexpr std::int64_t k_start = 1000;
constexpr std::int64_t k_now = 1100;
constexpr auto k_none = std::nullopt;

Goal goal_in(Goal::Status status) {
  return {.text = "tests pass",
          .status = status,
          .continuation_limit = 10,
          .seconds_limit = 3600,
          .since = k_start};
}

struct Summary {
  std::optional<Phase> phase;
  std::optional<Goal::Status> goal;

  bool operator==(const Summary&) const = default;
};

struct Row {
  Summary before;
  ConversationEvent event;
  Summary after;
  Effects effects;
};

void check(const std::vector<Row>& table, bool stop_after_compaction) {
  for (size_t at = 0; at < table.size(); ++at) {
    const auto& [before, event, after, expected] = table[at];
    const ConversationState start{before.phase, k_start,
                                  before.goal ? std::optional(goal_in(*before.goal)) : k_none};
    const auto [state, effects] = step(start, event, k_now, stop_after_compaction);
    EXPECT_EQ((Summary{state.phase, state.goal ? std::optional(state.goal->status) : k_none}), after)
        << "row " << at;
    EXPECT_EQ(effects, expected) << "row " << at;
  }
}

constexpr Effects k_restore{.restore_context = true};
constexpr Effects k_halt{.halt = true};
constexpr Effects k_restore_and_halt{true, true};

Effects news(GoalNews what) {
  return {.news = what};
}

TEST(ConversationState, FollowsTheTurnsOfAConversationWithNoGoal) {
  check({{{k_none}, SessionStarted(), {waiting}, {}},
         {{working}, SessionStarted(), {waiting}, {}},
         {{waiting}, PersonPrompted(), {working}, {}},
         {{waiting}, PersonPrompted{.asks_to_resume = true}, {working}, {}},
         {{waiting}, MachinePrompted(), {working}, {}},
         {{k_none}, ToolFinished(), {working}, {}},
         {{working}, AgentStopped(), {waiting}, {}},
         {{working}, Compacted{CanHalt::with_context}, {working}, k_restore},
         {{k_none}, Compacted(), {k_none}, k_restore},
         {{working}, ToolFinished{Compacted{CanHalt::without_context}}, {working}, k_restore},
         {{waiting}, PersonPrompted{.follows_compaction = true}, {working}, k_restore},
         {{to_be_halted}, ToolFinished(), {to_be_halted}, {}}},
        false);
}

TEST(ConversationState, DrivesPausesAndResumesAGoal) {
  const PersonPrompted go_on{.asks_to_resume = true};
  check(
      {{{working, open}, AgentStopped(), {working, open}, news(GoalNews::continues)},
       {{working, open}, AgentStopped{.has_background_tasks = true}, {waiting, open}, news(GoalNews::waits)},
       {{working, open}, AgentStopped{.leaves_goal_alone = true}, {waiting, open}, {}},
       {{working, paused}, AgentStopped(), {waiting, paused}, {}},
       {{working, done}, AgentStopped(), {waiting, done}, {}},
       {{working, open}, PersonPrompted(), {working, open}, {}},
       {{working, open},
        PersonPrompted{.follows_interrupt = true},
        {working, paused},
        news(GoalNews::interrupted)},
       {{working, open}, PersonPrompted{false, false, true, true}, {working, open}, news(GoalNews::resumed)},
       {{waiting, paused}, PersonPrompted(), {working, paused}, news(GoalNews::still_paused)},
       {{waiting, paused}, go_on, {working, open}, news(GoalNews::resumed)},
       {{waiting, paused}, MachinePrompted(), {working, paused}, {}},
       {{waiting, halted}, PersonPrompted(), {working, open}, news(GoalNews::resumed)},
       {{waiting, halted}, PersonPrompted{.is_command = true}, {working, halted}, {}},
       {{waiting, ended}, go_on, {working, ended}, {}},
       {{working, open}, GoalRewound(), {working, ended}, {}},
       {{working, done}, GoalRewound(), {working, done}, {}}},
      false);
}

TEST(ConversationState, CarriesOutCommandsButNeverReopensAGoalThatIsOver) {
  const Effects refused = news(GoalNews::refused);
  check({{{working}, GoalSet{goal_in(open)}, {working, open}, {}},
         {{working, ended}, GoalSet{goal_in(open)}, {working, open}, {}},
         {{working, open}, GoalCommand{Action::pause}, {working, paused}, {}},
         {{working, paused}, GoalCommand{Action::resume}, {working, open}, {}},
         {{working, paused}, GoalCommand{Action::clear}, {working, ended}, {}},
         {{working, open}, GoalCommand{Action::done}, {working, done}, {}},
         {{working, ended}, GoalCommand{Action::done}, {working, done}, {}},
         {{working, ended}, GoalCommand{Action::resume}, {working, ended}, refused},
         {{working, done}, GoalCommand{Action::pause}, {working, done}, refused},
         {{working}, GoalCommand{Action::done}, {working}, refused}},
        false);
}

TEST(ConversationState, HaltsAfterACompactionAsSoonAsTheClientAllows) {
  const Compacted swallowed{CanHalt::without_context};
  check({{{working, open}, Compacted{CanHalt::with_context}, {waiting, halted}, k_restore_and_halt},
         {{k_none}, Compacted{CanHalt::with_context}, {waiting}, k_restore_and_halt},
         {{waiting, open}, Compacted{CanHalt::with_context}, {waiting, open}, k_restore},
         {{working, open}, Compacted{CanHalt::no}, {to_be_halted, open}, k_restore},
         {{to_be_halted, open}, MachinePrompted(), {to_be_halted, open}, {}},
         {{to_be_halted, open}, SessionStarted(), {to_be_halted, open}, {}},
         {{to_be_halted, open}, ToolFinished(), {waiting, halted}, k_halt},
         {{to_be_halted, open}, AgentStopped(), {waiting, halted}, k_halt},
         {{to_be_halted, paused}, AgentStopped(), {waiting, paused}, k_halt},
         {{to_be_halted}, PersonPrompted(), {working}, {}},
         {{working, open}, ToolFinished{swallowed}, {halted_without_context, halted}, k_halt},
         {{waiting}, MachinePrompted{swallowed}, {halted_without_context}, k_halt},
         {{halted_without_context, halted}, AgentStopped(), {halted_without_context, halted}, {}},
         {{halted_without_context, halted},
          PersonPrompted(),
          {working, open},
          {true, false, GoalNews::resumed}}},
        true);
}

TEST(ConversationState, GivesTheContextAndDoesNotHaltIfTheHaltCannotBeStored) {
  const Transition halt = step({working}, ToolFinished{Compacted{CanHalt::without_context}}, k_now, true);
  EXPECT_EQ(halt.effects_if_not_stored(), k_restore);
  const Transition go_on = step({working, k_start, goal_in(open)}, AgentStopped(), k_now, false);
  EXPECT_EQ(go_on.effects_if_not_stored(), Effects());
}

TEST(ConversationState, StopsTheGoalsClockWhereAnInterruptedAgentWasLastHeardOf) {
  const ConversationState state{working, k_start + 30, goal_in(open)};
  const Goal goal = *step(state, PersonPrompted{.follows_interrupt = true}, k_now, false).state.goal;
  EXPECT_EQ(seconds_spent(goal, k_now + 500), 30);
}

// The reason for which a goal ends if its agent stops again and again.
std::string reason_at_the_end(std::int64_t seconds_a_turn, bool makes_progress) {
  ConversationState state{working, k_start, goal_in(open)};
  for (std::int64_t turn = 1; state.has_open_goal(); ++turn) {
    const AgentStopped stopped{.progress = makes_progress ? static_cast<std::uint64_t>(turn) : 7};
    state = step(state, stopped, k_start + turn * seconds_a_turn, false).state;
  }
  return state.goal->reason;
}

TEST(ConversationState, EndsAGoalAtEachOfItsLimits) {
  EXPECT_EQ(reason_at_the_end(1, true), "it used its budget of 10 continuations");
  EXPECT_EQ(reason_at_the_end(1000, true), "it used its budget of 1 hours");
  EXPECT_THAT(reason_at_the_end(1, false), testing::StartsWith("it stalled: in 3 continuations"));
}

TEST(ConversationState, NeverSendsAnAgentOnPastItsLimitOrWithAHaltInAnyOrderOfEvents) {
  const std::vector<ConversationEvent> events{SessionStarted(),
                                              Compacted(),
                                              Compacted{CanHalt::with_context},
                                              PersonPrompted(),
                                              PersonPrompted{.asks_to_resume = true},
                                              PersonPrompted{.follows_interrupt = true},
                                              MachinePrompted(),
                                              ToolFinished(),
                                              ToolFinished{Compacted{CanHalt::without_context}},
                                              GoalCommand{Action::pause},
                                              GoalCommand{Action::resume}};
  std::mt19937 random(14);
  for (int round = 0; round < 100; ++round) {
    ConversationState state{.goal = goal_in(open)};
    int continuations = 0;
    for (int turn = 0; turn < 300; ++turn) {
      const ConversationEvent event =
          random() % 3 == 0 ? AgentStopped{.progress = random()} : events[random() % events.size()];
      const auto [next, effects] = step(state, event, k_now, round % 2 == 0);
      EXPECT_FALSE(effects.halt && effects.news == GoalNews::continues);
      continuations += effects.news == GoalNews::continues ? 1 : 0;
      state = next;
    }
    EXPECT_EQ(continuations, 10);
  }
}

}  // namespace
}  // namespace bellek::steering
