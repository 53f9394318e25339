#pragma once

#include "clients/acts.hpp"
#include "clients/event.hpp"

namespace bellek::clients {

// Where a client keeps its conversations, and how they are read.
//
// A transcript is named by a path, and a place in it by a TranscriptCursor. The callers store cursors and
// compare their offsets, but only the source gives them a meaning. In a file of JSON Lines an offset counts
// bytes. In a JSON document or a database it may count messages or rows, provided that it only grows.
//
// Callers often have only a path, because a person named a file or a cache remembers it. Such a transcript is
// read by the first source that recognises the path. A path that none recognises, such as a copy under
// another name, goes to the first client's source.
//
// The functions of the same names in transcript.hpp, acts.hpp and event.hpp state the contracts.
// shared/json_lines.hpp has an implementation for the clients that append to a file of JSON Lines.
class TranscriptSource {
 public:
  virtual ~TranscriptSource() = default;

  // The transcripts of the conversations that started in or below one of `roots`, and maybe others. The
  // caller sets TranscriptFile::client.
  virtual std::vector<TranscriptFile> list(std::span<const fs::path> roots) const = 0;
  virtual bool recognises(const fs::path& file) const = 0;
  // Where the conversation started; empty if the transcript does not say, or cannot be read.
  virtual fs::path folder_of(const fs::path& file) const = 0;
  // Counts no further than `limit`, and counts the records that cannot be understood too.
  virtual size_t count_records(const fs::path& file, size_t limit) const = 0;

  virtual Result<TranscriptRead> read_agent_texts(const fs::path& file, TranscriptCursor from,
                                                  std::string_view needle,
                                                  std::uint64_t byte_limit) const = 0;
  virtual Result<> read_acts(const fs::path& file, ActCursor& cursor, const ActVisitor& visit,
                             std::uint64_t byte_limit) const = 0;
  virtual bool is_continued(const fs::path& file, TranscriptCursor position) const = 0;
  // Reads the whole transcript, and fills in Rewinds::abandoned and Rewinds::surveyed.
  virtual Result<Rewinds> survey_rewinds(const fs::path& file) const = 0;

  virtual bool was_interrupted(const Event& event) const = 0;
  virtual bool has_own_goal(const Event& /*event*/) const { return false; }
  virtual bool keeps_messages() const { return false; }
  virtual CompactionCheck check_compaction(const Event& /*event*/, std::uint64_t offset) const {
    return {false, offset};
  }
};

}  // namespace bellek::clients
