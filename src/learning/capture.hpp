#pragma once

#include <optional>

#include "clients/transcript.hpp"
#include "state/queue.hpp"
#include "workspace/workspace.hpp"

namespace bellek::learning {

// Moves the markers that an agent writes, `<!-- learning: … -->`, into the queue.
//
// A marker can reach bellek in two ways, and neither is complete alone: in the client's transcript, and in
// the answer that a stop event carries. Both are read, and the queue takes the same words only once. For each
// transcript state.db keeps the offset that was reached, in the same transaction as the markers before it, so
// a crash neither loses a marker nor makes a hook read the whole file again. If the database cannot be
// written, the markers of an answer go to a folder of small files, the spool, which is queued later.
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

struct CaptureReport {
  size_t transcripts = 0;
  size_t queued = 0;
  size_t waiting = 0;               // in the queue afterwards
  std::vector<std::string> faults;  // of the transcripts that could not be read
};
// Captures from one transcript or, with no file, from all of the project's.
Result<CaptureReport> tick(const Workspace& workspace, const std::optional<fs::path>& file);
void capture_in_background(const Workspace& workspace, const fs::path& file);

}  // namespace bellek::learning
