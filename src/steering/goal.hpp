#pragma once

#include "state/conversations.hpp"
#include "store/config.hpp"

// A goal is only an engine: at each Stop it sends the agent on, or says why it no longer does.
namespace bellek::steering {

using state::Goal;

inline constexpr size_t k_goal_bytes = 2000;

// Fault::misuse if the text is empty or past the limit.
Result<Goal> new_goal(std::string_view text, const store::Config& limits, std::int64_t now);

void change_status(Goal& goal, Goal::Status status, std::string_view reason, std::int64_t now);
std::int64_t seconds_spent(const Goal& goal, std::int64_t now);
// Neither done nor ended.
bool is_unfinished(const Goal& goal);

// Counts a continuation of an open goal, or ends the goal. `progress` is a hash of the work as it is.
void continue_or_end(Goal& goal, std::uint64_t progress, std::int64_t now);

std::string_view name_of(Goal::Status status);
// "open, 3 of 200 continuations", "paused: which database?"
std::string describe(const Goal& goal);

}  // namespace bellek::steering
