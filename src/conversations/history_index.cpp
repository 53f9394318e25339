#include "conversations/history_index.hpp"

#include <algorithm>
#include <deque>
#include <unordered_map>

#include "conversations/turn_text.hpp"
#include "util/atomic_file.hpp"
#include "util/clock.hpp"
#include "util/file_info.hpp"
#include "util/hash.hpp"
#include "util/parallel.hpp"

namespace bellek::conversations {

// The archive finds it by its argument's namespace, so it cannot be in an anonymous one.
template <typename Archive>
static void transfer(Archive& archive, Source& source) {  // NOLINT(misc-use-anonymous-namespace)
  archive(source.key, source.membership, source.stamp, source.path, source.reading, source.chunks);
}

namespace {

using Membership = Source::Membership;
using util::Segments;
// By the key of a Source.
using Transcripts = std::unordered_map<std::uint64_t, const clients::TranscriptFile*>;

// A transcript's last chunk is indexed again whenever it grows, so a turn of hours is cut up.
constexpr size_t k_chunk_size = size_t{32} << 10U;
// In bytes of text. Forgetting a conversation rewrites the segments that hold it, so they are kept small.
constexpr size_t k_segment_size = size_t{2} << 20U;

void exclude(Source& source) {
  source = {.key = source.key, .membership = Membership::excluded};
}

// The current chunks of each source: those of the saved segments, and those that have just been read.
class Chunks {
 public:
  Chunks(std::span<const Segments::Segment> saved, const std::vector<Source>& sources)
      : m_segments(saved.begin(), saved.end()) {
    for (const Source& source : sources) {
      auto& known = m_by_source[source.key];
      known.reserve(source.chunks.size());
      for (const Segments::Item& item : source.chunks) known.push_back({item.key});
    }
    for (size_t number = 0; number < saved.size(); ++number) {
      const HistorySegment& segment = m_segments[number];
      for (size_t at = 0; const HistorySegment::Record& record : segment.records()) {
        Known* known = find(record);
        if (const std::uint64_t key = saved[number].keys[at++]; known != nullptr && known->key == key)
          *known = {key, &segment, &record};
      }
    }
  }

  // Whether the segments held all chunks that the catalogue lists for a source.
  bool are_saved(const Source& source) const {
    return source.chunks.empty() ||
           std::ranges::count(m_by_source.at(source.key), nullptr, &Known::record) == 0;
  }

  // Takes in the last chunks of a source.
  void update(const Source& source, std::vector<TurnChunk> gained) {
    auto& known = m_by_source[source.key];
    known.resize(source.chunks.size());
    for (TurnChunk& chunk : gained) {
      const size_t place = chunk.place;
      known[place] = {.key = source.chunks[place].key, .read = &m_read.emplace_back(std::move(chunk))};
    }
  }

  TurnChunk at(std::uint64_t source, size_t place) const {
    const Known& known = m_by_source.at(source).at(place);
    return known.read != nullptr ? *known.read : known.segment->copy(*known.record);
  }

 private:
  struct Known {
    std::uint64_t key = 0;
    const HistorySegment* segment = nullptr;
    const HistorySegment::Record* record = nullptr;
    const TurnChunk* read = nullptr;  // instead of the two above
  };

  Known* find(const HistorySegment::Record& record) {
    auto& known = m_by_source[record.source];
    return record.place < known.size() ? &known[record.place] : nullptr;
  }

  std::vector<HistorySegment> m_segments;
  std::deque<TurnChunk> m_read;
  std::unordered_map<std::uint64_t, std::vector<Known>> m_by_source;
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
      if (TurnChunk last = known.at(source.key, source.chunks.size() - 1); takes_more(last)) {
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
  const bool is_whole = known.are_saved(source);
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
      known.update(source, std::move(*gained[at]));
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
                          known.at(record.source, record.place).entries.starts_with(segment.entries(record)));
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
  Chunks known(saved, index.m_sources);
  index.m_problems = read_changes(index.m_sources, roots != earlier_roots, scope, known);
  remove_departed_text(saved, index.m_sources, known);
  util::remove_abandoned_temporaries(folder);

  std::vector<Segments::Item> items;
  std::vector<std::pair<std::uint64_t, size_t>> places;  // of each item: its source, and its place there
  for (const Source& source : index.m_sources) {
    items.insert(items.end(), source.chunks.begin(), source.chunks.end());
    for (size_t place = 0; place < source.chunks.size(); ++place) places.emplace_back(source.key, place);
  }
  const auto make = [&](std::span<const size_t> batch, util::SectionWriter& writer) {
    std::vector<TurnChunk> chunks;
    for (const size_t item : batch) chunks.push_back(known.at(places[item].first, places[item].second));
    HistorySegment::write(chunks, writer);
    return may_save;
  };
  const auto found =
      Segments::update({folder, search::terms_fingerprint(), 1, util::core_count(), make, k_segment_size},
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
