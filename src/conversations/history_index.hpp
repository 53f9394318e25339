#pragma once

#include <set>

#include "conversations/history_segment.hpp"
#include "conversations/reading.hpp"

namespace bellek::conversations {

// Which conversations a project's history holds.
struct HistoryScope {
  std::vector<fs::path> roots;                   // its worktrees
  std::function<bool(const fs::path&)> belongs;  // whether a folder does; called from several threads
  std::set<std::string, std::less<>> forgotten;  // sessions
};

// A transcript, as the catalogue records it. Of an excluded one it keeps only the key.
struct Source {
  enum class Membership : std::uint8_t { undecided, included, excluded };

  std::uint64_t key = 0;  // a hash of the path
  Membership membership = Membership::undecided;
  std::uint64_t stamp = 0;  // of the file, when it was last read
  std::string path;
  Reading reading;
  std::vector<util::Segments::Item> chunks;  // in order
};

// The search index of a project's conversations.
//
// Each transcript is cut into TurnChunks. A catalogue records how far each transcript has been read, and the
// keys of its chunks. The chunks themselves lie in util::Segments, with their words indexed. An update reads
// only what the transcripts have gained. A transcript's last chunk may grow, and is then saved again under a
// new key.
//
// No words may outlive their conversation. So a segment is removed as soon as it holds text of a transcript
// that was deleted, rewound or forgotten, and its other chunks are saved anew.
class HistoryIndex {
 public:
  struct Part {
    HistorySegment segment;
    std::vector<bool> live;  // for each record, whether it is a current chunk
  };

  // Brings the index in `folder` up to date with the transcripts. `may_save` needs the caller to hold a lock.
  static HistoryIndex update(const fs::path& folder, const HistoryScope& scope, bool may_save);

  const std::vector<Source>& sources() const { return m_sources; }
  const std::vector<Part>& parts() const { return m_parts; }
  // Transcripts that could not be read.
  const std::vector<std::string>& problems() const { return m_problems; }

  // Visits each live chunk as (segment, record), in no useful order.
  template <typename Visit>
  void for_each_chunk(Visit visit) const {
    for (const Part& part : m_parts) {
      for (size_t at = 0; at < part.live.size(); ++at) {
        if (part.live[at]) visit(part.segment, part.segment.records()[at]);
      }
    }
  }

 private:
  std::vector<Source> m_sources;
  std::vector<Part> m_parts;
  std::vector<std::string> m_problems;
};

}  // namespace bellek::conversations
