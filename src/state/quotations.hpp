#pragma once

#include <functional>
#include <string>

#include "util/database.hpp"

// The places where state.db quotes a conversation, for taking a secret out of them. Callers put these writes
// in one transaction.
namespace bellek::state {

using Rewrite = std::function<std::string(std::string_view text)>;

// The start of each answer, as `log` prints it.
Result<> rewrite_answers(util::Database& database, const Rewrite& rewrite);

// Each goal, the reason for its status, and each step of each plan.
Result<> rewrite_goals_and_steps(util::Database& database, const Rewrite& rewrite);

}  // namespace bellek::state
