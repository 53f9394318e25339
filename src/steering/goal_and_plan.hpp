#pragma once

#include "state/conversations.hpp"
#include "steering/conversation_state.hpp"
#include "steering/plan.hpp"
#include "workspace/workspace.hpp"

// A conversation's goal and plan: how the agent is reminded of them, and the commands that change them.
namespace bellek::steering {

struct GoalAndPlan {
  std::optional<state::Goal> goal;  // unless it is over
  Plan plan;
  fs::path home;  // the project's root, if the agent works outside it

  // The goal, the stepper and how to move them, for the model; empty if there is neither.
  std::string text(std::string_view session, size_t goal_bytes, size_t stepper_bytes) const;
};

Result<GoalAndPlan> load_goal_and_plan(state::Conversations& conversations, std::string_view session);

struct GoalChange {
  Goal goal;
  bool is_known = false;  // a hook has heard of the conversation
};
// `event` is a GoalSet, which only a person may cause, or a GoalCommand.
Result<GoalChange> change_goal(const Workspace& workspace, std::string_view session,
                               const ConversationEvent& event);
// The conversation's latest goal, even if it is over.
Result<std::optional<Goal>> goal_of(const Workspace& workspace, std::string_view session);

enum class PlanAction : std::uint8_t { set, add, next, skip, clear, adopt };

struct PlanRequest {
  std::string session;
  PlanAction action;
  std::vector<std::string> steps;  // for adopt, the other conversation's id
  bool by_agent = false;           // so the rules that are returned reach the conversation
};

struct PlanChange {
  Plan plan;
  std::string rules;  // that the current step cites or matches, as a model is shown them
};
Result<PlanChange> change_plan(const Workspace& workspace, const PlanRequest& request);
Result<Plan> plan_of(const Workspace& workspace, std::string_view session);

inline constexpr size_t k_session_id_bytes = 200;

// `given`, or else the conversation whose agent runs this process. It never guesses.
Result<std::string> session_named(std::string_view given);

inline constexpr std::string_view k_not_for_subagents =
    "The plan and the goal belong to the agent that started you. Tell it what you did instead.";

// Refuses a command that would change a plan or a goal from what may be a subagent's shell.
Result<> check_not_subagent(std::string_view session);

// Refuses a piece of another conversation's id, which would otherwise start a conversation of its own.
Result<> check_not_abbreviated(const Workspace& workspace, std::string_view session);

}  // namespace bellek::steering
