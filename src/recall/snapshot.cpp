#include "recall/snapshot.hpp"

#include <algorithm>

#include "util/hash.hpp"
#include "util/parallel.hpp"

namespace bellek::recall {
namespace {

// Each thread stems the words that it meets anew, so fewer are not worth one.
constexpr size_t k_chunks_for_a_thread = 300;

// Says who wrote the snapshot, so that one from another build is not reported as damaged.
struct Header {
  std::uint64_t terms = search::terms_fingerprint();
  std::uint64_t build = util::hash(util::source_digest());

  bool operator==(const Header&) const = default;
};

class Builder {
 public:
  void add(const ChunkedPage& page) {
    const std::uint32_t id = m_paths.add(page.file.path);
    m_pages.push_back({page.file.stamp, page.hash, m_strings.add(page.problem), m_strings.add(page.expiries),
                       page.asks_digest, page.file.kind, page.file.expired, page.has_secrets,
                       page.chunks.empty() && !page.problem.empty()});
    const Chunk* previous = nullptr;
    for (const Chunk& chunk : page.chunks) {
      const auto number = static_cast<std::uint32_t>(m_chunks.size());
      if (previous == nullptr || previous->note != chunk.note) {
        m_notes.push_back(
            {id, number, number,
             m_strings.add(chunk.note < page.note_marks.size() ? page.note_marks[chunk.note] : "")});
      }
      ++m_notes.back().end_chunk;
      add_chunk(chunk);
      previous = &chunk;
    }
  }

  void add_vectors(VectorStore& store) {
    std::vector<std::uint64_t> keys(m_chunks.size());
    std::ranges::transform(m_chunks, keys.begin(), &ChunkRecord::key);
    m_vectors.reserve(keys.size() * encoder::k_dimensions);
    auto chunk = m_chunks.begin();
    for (const StoredVector& vector : store.find_all(keys)) {
      m_vectors.insert(m_vectors.end(), vector.values.begin(), vector.values.end());
      chunk->scale = vector.scale;
      chunk->baseline = vector.baseline;
      ++chunk;
    }
  }

  std::string finish(std::string_view model_id) const {
    util::SectionWriter writer;
    writer.add_value(Header{});
    writer.add(model_id);
    m_paths.write(writer);
    m_strings.write(writer);
    writer.add(m_pages);
    writer.add(m_notes);
    writer.add(m_chunks);
    writer.add(m_vectors);
    index_words().write(writer);
    return writer.take();
  }

 private:
  void add_chunk(const Chunk& chunk) {
    m_chunks.push_back({key_of(chunk), chunk.begin, chunk.end, chunk.line, m_strings.add(chunk.heading),
                        chunk.role, 0, 0, 0});
    m_sources.emplace_back(static_cast<std::uint32_t>(m_notes.size() - 1), &chunk);
  }

  search::TextIndexBuilder index_words() const {
    const size_t count = std::clamp<size_t>(m_sources.size() / k_chunks_for_a_thread, 1, util::core_count());
    std::vector<search::TextIndexBuilder> parts(count);
    util::parallel_for(count, static_cast<unsigned>(count), [&](size_t part) {
      for (size_t at = m_sources.size() * part / count; at < m_sources.size() * (part + 1) / count; ++at) {
        const auto& [note, chunk] = m_sources[at];
        parts[part].add_chunk(note, chunk->text + "\n" + chunk->keywords, chunk->language);
      }
    });
    for (size_t part = 1; part < count; ++part) parts.front().append(parts[part]);
    return std::move(parts.front());
  }

  util::StringTableBuilder m_paths;
  util::StringTableBuilder m_strings;
  std::vector<PageRecord> m_pages;
  std::vector<NoteRecord> m_notes;
  std::vector<ChunkRecord> m_chunks;
  std::vector<std::int8_t> m_vectors;
  std::vector<std::pair<std::uint32_t, const Chunk*>> m_sources;  // each with its note
};

}  // namespace

Snapshot::Snapshot(util::CacheBytes block) : m_block(std::move(block)) {
  util::SectionReader reader(m_block.bytes);
  reader.next_value<Header>();
  model_id = reader.next_text();
  paths = util::StringTable(reader);
  strings = util::StringTable(reader);
  pages = reader.next<PageRecord>();
  notes = reader.next<NoteRecord>();
  chunks = reader.next<ChunkRecord>();
  vectors = reader.next<std::int8_t>();
  text = search::TextIndex(reader);
}

Result<Snapshot> Snapshot::open(const fs::path& path) {
  const auto file = util::map_cache(path);
  if (!file && !util::exists(path)) return fail(Fault::missing, "{} does not exist", path.string());
  if (!file || !util::is_intact(path, *file, util::for_any_build(0)))
    return fail(Fault::damaged, "{} is damaged", path.string());
  const auto header = util::SectionReader(file->bytes).next<Header>();
  if (header.size() != 1 || header.front() != Header{})
    return fail(Fault::missing, "{} is from another version", path.string());
  return Snapshot(*file);
}

Snapshot Snapshot::build(std::span<const ChunkedPage> pages, std::string_view model_id,
                         VectorStore* vectors) {
  Builder builder;
  for (const auto& page : pages) builder.add(page);
  if (vectors != nullptr) builder.add_vectors(*vectors);
  return Snapshot(util::in_memory(builder.finish(model_id)));
}

bool Snapshot::has_asks(const NoteRecord& note) const {
  for (auto chunk = note.first_chunk; chunk < note.end_chunk && chunks[chunk].role != ChunkRole::body;
       ++chunk) {
    if (chunks[chunk].role == ChunkRole::ask) return true;
  }
  return false;
}

Result<> Snapshot::save(const fs::path& path) const {
  return util::write_cache(path, util::for_any_build(0), m_block.bytes);
}

}  // namespace bellek::recall
