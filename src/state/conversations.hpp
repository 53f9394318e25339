#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "state/recall_log.hpp"
#include "util/database.hpp"

namespace bellek::state {

// Where an agent works, and when a hook last heard of it.
struct Presence {
  // The numbers are stored.
  enum class Phase : std::uint8_t {
    waiting,  // for a prompt
    working,
    // With stop_after_compaction, and until the person's next prompt:
    to_be_halted,            // the client could not be stopped yet
    halted_without_context,  // it was, but took no context with that
  };

  std::string session;
  std::string client;
  std::string worktree;
  std::int64_t seen_at = 0;
  Phase phase = Phase::waiting;
};

struct Goal {
  // The numbers are stored.
  enum class Status : std::uint8_t {
    open,
    paused,  // until the person or the agent resumes it
    halted,  // after a compaction, until any prompt
    done,
    ended,  // by a limit, a rewind or `goal clear`
  };

  std::string text;
  Status status = Status::open;
  std::string reason;  // why it is not open
  std::int64_t continuations = 0;
  std::int64_t continuation_limit = 0;
  std::int64_t seconds_limit = 0;
  std::int64_t seconds_spent = 0;  // up to `since`; a pause does not count
  std::int64_t since = 0;          // when the status last changed
  std::int64_t stalls = 0;         // continuations in a row that changed nothing
  std::uint64_t progress = 0;      // a hash of the work as it was at the last continuation

  bool operator==(const Goal&) const = default;
};

// What belongs to one conversation. Callers put related writes in one transaction.
class Conversations {
 public:
  explicit Conversations(util::Database database) : m_database(std::move(database)) {}

  Result<std::optional<Presence>> presence(std::string_view session);
  Result<> set_presence(const Presence& presence);
  // The latest first.
  Result<std::vector<Presence>> seen_since(std::int64_t time);

  // As steering::Plan serialises it; empty if there is none.
  Result<std::string> plan(std::string_view session);
  Result<> set_plan(std::string_view session, std::string_view steps);
  // Those that have a plan, the latest first.
  Result<std::vector<std::string>> planners();
  // Whether the person has yet to see the plan as it is now.
  Result<bool> has_unshown_plan(std::string_view session);
  Result<> mark_plan_shown(std::string_view session);

  Result<std::optional<Goal>> goal(std::string_view session);
  Result<> set_goal(std::string_view session, const Goal& goal);

  // Deletes all that is kept of a conversation but the learnings that it queued, and remembers only
  // that it was forgotten.
  Result<> forget(std::string_view session);
  Result<std::set<std::string, std::less<>>> forgotten();

 private:
  util::Database m_database;
};

// The rules that a conversation or subagent was given. Unlike recall's passages they outlast a
// compaction, after which they are given again.
class OpenRules {
 public:
  struct Entry {
    std::string key;
    std::uint64_t version;  // a hash of the text that the context holds; 0 if it was lost in a compaction
  };

  explicit OpenRules(util::Database database) : m_database(std::move(database)) {}

  // The latest first.
  Result<std::vector<Entry>> of(const Context& context);
  // A rule keeps its place in that order.
  Result<> set(const Context& context, const Entry& entry);
  Result<> forget(const Context& context);

 private:
  util::Database m_database;
};

// The places where state.db quotes a conversation, for taking a secret out of them. Callers put these writes
// in one transaction.

using Rewrite = std::function<std::string(std::string_view text)>;

// The start of each answer, as `log` prints it.
Result<> rewrite_answers(util::Database& database, const Rewrite& rewrite);

// Each goal, the reason for its status, and each step of each plan.
Result<> rewrite_goals_and_steps(util::Database& database, const Rewrite& rewrite);

}  // namespace bellek::state
