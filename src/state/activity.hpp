#pragma once

#include "state/conversations.hpp"
#include "state/recall_log.hpp"

namespace bellek::state {

// What an agent did between a prompt and its answer.
struct Turn {
  Presence by;                     // `seen_at` is when it ended
  std::vector<std::string> files;  // edited; relative to the worktree, if they lie in it
  std::string outcome;             // empty while it goes on
};

struct Edit {
  Context by;
  std::int64_t at;
};

// What agents did. Callers put related writes in one transaction.
class Activity {
 public:
  explicit Activity(util::Database database) : m_database(std::move(database)) {}

  Result<> note_edit(const Context& context, std::string_view worktree, std::string_view path);
  // The last edit of a file by each conversation or subagent, the latest first.
  Result<std::vector<Edit>> edits_of(std::string_view worktree, std::string_view path, std::int64_t since);
  // The files that the conversation and its subagents have edited since its last turn was recorded.
  Result<std::vector<std::string>> pending_files(const Presence& by);

  enum class EditedBy : std::uint8_t { this_session, only_others };
  // As absolute paths. A session's subagents count as the session.
  Result<std::vector<std::string>> edited_files(std::string_view session, EditedBy who);

  // Records a turn with the pending files.
  Result<> end_turn(const Presence& by, std::string_view outcome);
  // The turns, the latest first, with those that have not ended. An empty `session` means all.
  Result<std::vector<Turn>> turns(std::string_view session, size_t limit);

 private:
  util::Database m_database;
};

}  // namespace bellek::state
