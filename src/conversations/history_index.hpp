#pragma once

#include "conversations/history_source.hpp"

namespace bellek::conversations {

// A project's conversations, indexed: a catalogue of transcripts, and segments that never change. A
// stretch in a later segment replaces the one of the same source and place.
class HistoryIndex {
 public:
  struct Part {
    std::uint64_t name;  // a hash of its bytes
    HistorySegment segment;
    std::vector<bool> live;  // for each record
  };

  // Loads what is saved in `folder`, reads what is new, and drops what is gone or forgotten. If
  // `may_save`, for which the caller must hold a lock, it leaves nothing else in the folder.
  HistoryIndex(fs::path folder, const HistoryScope& scope, bool may_save);

  const std::vector<Source>& sources() const { return m_sources; }
  const std::vector<Part>& parts() const { return m_parts; }
  // Transcripts that could not be read.
  const std::vector<std::string>& problems() const { return m_problems; }

  // Visits each live stretch as (segment, record), in no useful order.
  template <typename Visit>
  void for_each_stretch(Visit visit) const {
    for (const Part& part : m_parts) {
      for (size_t at = 0; at < part.live.size(); ++at) {
        if (part.live[at]) visit(part.segment, part.segment.records()[at]);
      }
    }
  }

 private:
  struct Task {
    Source* source;
    const clients::TranscriptFile* file;  // null if it is no longer listed
    std::uint32_t next_id;                // for the source, if it has to be read from its start
    std::optional<Stretch> last;
    Result<std::vector<Stretch>> gained;
  };

  bool load();
  void mark_live();
  void list_sources(const std::vector<clients::TranscriptFile>& files, const HistoryScope& scope);
  std::vector<Task> find_changes(const std::vector<clients::TranscriptFile>& files,
                                 const HistoryScope& scope);
  std::vector<Stretch> read_changes(const HistoryScope& scope);
  std::vector<Stretch> dissolve_parts(bool has_new);
  void add_parts(std::span<const Stretch> stretches, bool may_save);
  void save();

  fs::path m_folder;
  std::uint64_t m_roots = 0;  // a hash of those by which sources were ignored
  std::uint32_t m_last_id = 0;
  std::vector<Source> m_sources;
  std::vector<Part> m_parts;
  std::vector<std::string> m_problems;
  bool m_has_changed = false;
};

}  // namespace bellek::conversations
