#include "conversations/history_index.hpp"

#include <algorithm>
#include <unordered_map>

#include "conversations/turn_text.hpp"
#include "util/atomic_file.hpp"
#include "util/clock.hpp"
#include "util/file_info.hpp"
#include "util/hash.hpp"
#include "util/parallel.hpp"

namespace bellek::conversations {

template <typename Archive>
void transfer(Archive& archive, Source& source) {
  archive(source.key, source.membership, source.stamp, source.path, source.reading, source.chunks);
}

namespace {

using Membership = Source::Membership;
using util::Segments;
// By the key of a Source.
using Transcripts = std::unordered_map<std::uint64_t, const clients::TranscriptFile*>;

// A transcript's last chunk is indexed again whenever it grows, so a turn of hours is cut up.
constexpr size_t k_chunk_size = size_t{32} << 10U;

void exclude(Source& source) {
  source = {.key = source.key, .membership = Membership::excluded};
}

// The chunks at hand, by their keys: those of the saved segments, and those that have just been read.
class Chunks {
 public:
  explicit Chunks(std::span<const Segments::Segment> saved) {
    for (const Segments::Segment& each : saved) {
      for (std::uint32_t at = 0; at < each.keys.size(); ++at)
        m_saved.try_emplace(each.keys[at], Segments::Slot{static_cast<std::uint32_t>(m_segments.size()), at});
      m_segments.emplace_back(each);
    }
  }

  bool is_saved(std::uint64_t key) const { return m_saved.contains(key); }
  void add(std::uint64_t key, TurnChunk chunk) { m_read.emplace(key, std::move(chunk)); }

  TurnChunk at(std::uint64_t key) const {
    if (const auto found = m_read.find(key); found != m_read.end()) return found->second;
    const auto [segment, position] = m_saved.at(key);
    return m_segments[segment].copy(m_segments[segment].records()[position]);
  }

 private:
  std::vector<HistorySegment> m_segments;
  std::unordered_map<std::uint64_t, Segments::Slot> m_saved;
  std::unordered_map<std::uint64_t, TurnChunk> m_read;
};

// Returns the chunks that a transcript has gained, which are the last ones of `source.chunks`. They start
// with its last earlier chunk if that has grown, and after a rewind they are all of its chunks.
Result<std::vector<TurnChunk>> read_more(Source& source, const Chunks& known) {
  std::vector<TurnChunk> gained;
  const auto takes_more = [&](const TurnChunk& chunk) {
    return chunk.turn == source.reading.turn && chunk.entries.size() < k_chunk_size;
  };
  const auto add = [&](const Act& act) {
    const std::string entry = entry_of(act);
    if (entry.empty()) return;
    if (gained.empty() && !source.chunks.empty()) {
      if (TurnChunk last = known.at(source.chunks.back().key); takes_more(last)) {
        gained.push_back(std::move(last));
        source.chunks.pop_back();
      }
    }
    const auto place = static_cast<std::uint32_t>(source.chunks.size() + gained.size());
    if (gained.empty() || !takes_more(gained.back()))
      gained.push_back({source.key, place, source.reading.turn, act.time});
    gained.back().entries += entry;
  };
  TRY(read_on(source.path, source.reading, Wanted::no_code, add, [&] {
    gained.clear();
    source.chunks.clear();
  }));
  for (const TurnChunk& chunk : gained) source.chunks.push_back({chunk.key(), chunk.entries.size()});
  return gained;
}

// Decides first whether the transcript is this project's. `file` may be null for one that is already
// included.
Result<std::vector<TurnChunk>> read_source(Source& source, const clients::TranscriptFile* file,
                                           const HistoryScope& scope, const Chunks& known) {
  if (source.membership == Membership::undecided) {
    const fs::path folder = file->folder();
    if (!folder.is_absolute()) return {};
    source.membership = Membership::included;
    source.path = file->path;
    if (!scope.belongs(folder)) exclude(source);
  }
  if (source.membership == Membership::excluded) return {};
  auto gained = read_more(source, known);
  if (!scope.forgotten.contains(source.reading.cursor.session)) return gained;
  exclude(source);
  return {};
}

// Adds the new transcripts and drops the vanished ones. An included one stays while its file does, even if
// its worktree is gone. The excluded ones are judged again if the worktrees have changed.
void list_sources(std::vector<Source>& sources, std::span<const clients::TranscriptFile> files,
                  Transcripts unlisted, bool roots_changed) {
  std::erase_if(sources, [&](const Source& source) {
    if (source.membership == Membership::included)
      return !unlisted.contains(source.key) && !util::exists(source.path);
    return roots_changed || !unlisted.contains(source.key);
  });
  for (const Source& source : sources) unlisted.erase(source.key);
  for (const auto& file : files) {
    if (const std::uint64_t key = util::hash(file.path.native()); unlisted.erase(key) > 0)
      sources.push_back({key});
  }
}

// Whether the transcript must be read. A source that has to be read from its start is reset.
bool prepare_to_read(Source& source, const clients::TranscriptFile* file, const HistoryScope& scope,
                     const Chunks& known) {
  if (scope.forgotten.contains(source.reading.cursor.session) || (file != nullptr && file->is_replaced))
    exclude(source);
  if (source.membership == Membership::excluded) return false;
  const std::int64_t now = util::now_ns();
  const std::uint64_t stamp =
      util::file_info(file != nullptr ? file->path : fs::path(source.path)).stamp(now);
  const bool is_whole =
      std::ranges::all_of(source.chunks, [&](const auto& item) { return known.is_saved(item.key); });
  if (is_whole && stamp != 0 && stamp == source.stamp) return false;
  if (source.membership == Membership::included && !clients::is_continued(source.path, source.reading.cursor))
    source = {source.key};
  if (!is_whole) source = {.key = source.key, .membership = source.membership, .path = source.path};
  source.stamp = stamp;
  return file != nullptr || source.membership == Membership::included;
}

// Reads what the transcripts have gained into `known`, and returns the problems.
std::vector<std::string> read_changes(std::vector<Source>& sources, bool roots_changed,
                                      const HistoryScope& scope, Chunks& known) {
  const std::vector<clients::TranscriptFile> files = clients::list_transcripts(scope.roots);
  Transcripts listed;
  for (const auto& file : files) listed[util::hash(file.path.native())] = &file;
  list_sources(sources, files, listed, roots_changed);
  std::vector<Source*> changed;
  for (Source& source : sources) {
    if (prepare_to_read(source, listed[source.key], scope, known)) changed.push_back(&source);
  }
  std::vector<Result<std::vector<TurnChunk>>> gained(changed.size());
  util::parallel_for(changed.size(), util::core_count(), [&](size_t at) {
    gained[at] = read_source(*changed[at], listed.at(changed[at]->key), scope, known);
  });
  std::vector<std::string> problems;
  for (size_t at = 0; at < changed.size(); ++at) {
    Source& source = *changed[at];
    if (gained[at]) {
      for (TurnChunk& chunk : *gained[at]) {
        const std::uint64_t key = source.chunks[chunk.place].key;
        known.add(key, std::move(chunk));
      }
    } else {
      problems.push_back(gained[at].error().message);
      source = {source.key};
    }
  }
  return problems;
}

// Removes the segments that hold any text that is not part of a current chunk.
void remove_departed_text(std::vector<Segments::Segment>& saved, const std::vector<Source>& sources,
                          const Chunks& known) {
  std::unordered_map<std::uint64_t, std::span<const Segments::Item>> chunks_of;
  for (const Source& source : sources) chunks_of[source.key] = source.chunks;
  std::erase_if(saved, [&](const Segments::Segment& each) {
    const HistorySegment segment(each);
    for (size_t at = 0; at < each.keys.size(); ++at) {
      const HistorySegment::Record& record = segment.records()[at];
      const auto current = chunks_of[record.source];
      const bool stays = record.place < current.size() &&
                         (current[record.place].key == each.keys[at] ||
                          known.at(current[record.place].key).entries.starts_with(segment.entries(record)));
      if (stays) continue;
      util::remove_cache(each.path);
      return true;
    }
    return false;
  });
}

}  // namespace

HistoryIndex HistoryIndex::update(const fs::path& folder, const HistoryScope& scope, bool may_save) {
  HistoryIndex index;
  std::uint64_t roots = 0;
  for (const fs::path& root : scope.roots) roots = util::hash(root.native(), roots);
  std::uint64_t earlier_roots = 0;
  const auto catalogue = util::load_cache(folder / "catalogue", 0).value_or(util::CacheBytes());
  util::SectionReader(catalogue.bytes)(earlier_roots, index.m_sources);

  auto saved = Segments::load_all(folder, search::terms_fingerprint());
  Chunks known(saved);
  index.m_problems = read_changes(index.m_sources, roots != earlier_roots, scope, known);
  remove_departed_text(saved, index.m_sources, known);
  util::remove_abandoned_temporaries(folder);

  std::vector<Segments::Item> items;
  for (const Source& source : index.m_sources)
    items.insert(items.end(), source.chunks.begin(), source.chunks.end());
  const auto make = [&](std::span<const size_t> batch, util::SectionWriter& writer) {
    std::vector<TurnChunk> chunks;
    for (const size_t item : batch) chunks.push_back(known.at(items[item].key));
    HistorySegment::write(chunks, writer);
    return may_save;
  };
  const unsigned cores = util::core_count();
  const auto found = Segments::update({folder, search::terms_fingerprint(), size_t{4} * cores, cores, make},
                                      items, std::move(saved));
  for (const auto& segment : found.segments)
    index.m_parts.push_back({HistorySegment(segment), std::vector<bool>(segment.keys.size())});
  for (const auto [segment, position] : found.slots) index.m_parts[segment].live[position] = true;

  util::SectionWriter writer;
  writer(roots, index.m_sources);
  if (may_save && writer.bytes() != catalogue.bytes) util::save_cache(folder / "catalogue", 0, writer.take());
  return index;
}

}  // namespace bellek::conversations
