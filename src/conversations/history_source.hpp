#pragma once

#include <optional>
#include <set>

#include "conversations/history_segment.hpp"
#include "conversations/reading.hpp"

namespace bellek::conversations {

// Which conversations a project's history holds.
struct HistoryScope {
  std::vector<fs::path> roots;                   // its worktrees
  std::function<bool(const fs::path&)> belongs;  // of a folder; called from several threads
  std::set<std::string, std::less<>> forgotten;  // sessions
};

// A transcript, as the history knows it. Of one that it does not hold, it keeps only `key`.
struct Source {
  enum class Standing : std::uint8_t { unknown, held, ignored };

  std::uint64_t key = 0;  // a hash of the path
  Standing standing = Standing::unknown;
  std::uint32_t id = 0;     // new whenever it is read from its start
  std::uint64_t stamp = 0;  // of the file, when it was last read
  std::string path;
  Reading reading;
  std::uint32_t stretches = 0;

  void ignore() { *this = {.key = key, .standing = Standing::ignored}; }
  // The stretches that the file has gained. They begin with `last`, its last one so far, if that grew.
  // After a rewind they are all of its stretches, and the source takes `next_id`.
  Result<std::vector<Stretch>> read_more(std::optional<Stretch> last, std::uint32_t next_id);
};

template <typename Archive>
void transfer(Archive& archive, Source& source) {
  archive(source.key, source.standing, source.id, source.stamp, source.path, source.reading,
          source.stretches);
}

}  // namespace bellek::conversations
