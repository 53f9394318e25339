#pragma once

#include <optional>

#include "clients/transcript.hpp"
#include "state/queue.hpp"
#include "workspace/output.hpp"
#include "workspace/workspace.hpp"

namespace bellek::learning {

// Moves markers into the queue. Each is queued once, however often it is seen.
class Capture {
 public:
  Capture(const Workspace& workspace, util::Database database)
      : m_workspace(workspace), m_database(std::move(database)) {}

  // From the transcript's saved offset on. If more than `byte_limit` is unread it reads none of it, and
  // leaves it to a detached process.
  Result<> from_transcript(const fs::path& file, std::uint64_t byte_limit = UINT64_MAX);
  Result<> from_answer(const clients::AgentText& answer);
  // Queues the answers that were set aside.
  Result<> from_spool();

  size_t queued() const { return m_queued; }

 private:
  // The markers and the cursor that passed them are stored together, or neither is.
  Result<> store(const std::vector<clients::AgentText>& texts,
                 const std::function<Result<>(state::Queue&)>& move_cursor);
  bool is_for_this_project(const fs::path& cwd) const;

  const Workspace& m_workspace;
  util::Database m_database;
  size_t m_queued = 0;
};

// Keeps an answer's markers in a file when the database cannot take them. Some clients leave markers out
// of their transcripts, so there may be no second chance.
Result<> set_aside_markers(const Workspace& workspace, const clients::AgentText& answer);

// Queues them. They stay where they are if the database still cannot take them.
void queue_spooled(const Workspace& workspace);

// With no file, it reads all of the project's transcripts.
Result<Output> tick(const Workspace& workspace, const std::optional<fs::path>& file);
void capture_in_background(const Workspace& workspace, const fs::path& file);

}  // namespace bellek::learning
