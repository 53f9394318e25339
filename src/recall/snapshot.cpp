#include "recall/snapshot.hpp"

#include "util/cache_file.hpp"

namespace bellek::recall {
namespace {

// Raise it when the layout, the chunks, the terms or the redaction change.
constexpr std::uint64_t k_format = 2;

struct Header {
  std::uint64_t format = k_format;
  std::uint64_t terms = search::terms_fingerprint();

  bool operator==(const Header&) const = default;
};

class Builder {
 public:
  explicit Builder(VectorStore* store) : m_store(store) {}

  void add(const ChunkedPage& page) {
    const std::uint32_t id = m_paths.add(page.file.path);
    m_pages.push_back({page.file.stamp, page.hash, m_strings.add(page.problem), m_strings.add(page.expiries),
                       0, page.file.kind, page.file.expired, page.has_secrets,
                       page.chunks.empty() && !page.problem.empty()});
    const Chunk* previous = nullptr;
    for (const Chunk& chunk : page.chunks) {
      const auto number = static_cast<std::uint32_t>(m_chunks.size());
      if (previous == nullptr || previous->note != chunk.note) {
        m_notes.push_back(
            {id, number, number,
             m_strings.add(chunk.note < page.entry_marks.size() ? page.entry_marks[chunk.note] : "")});
      }
      ++m_notes.back().end_chunk;
      add_chunk(chunk);
      previous = &chunk;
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
    m_text.write(writer);
    return writer.take();
  }

 private:
  void add_chunk(const Chunk& chunk) {
    const std::uint64_t key = key_of(chunk);
    const StoredVector vector =
        m_store != nullptr ? m_store->find(key).value_or(StoredVector{}) : StoredVector{};
    if (m_store != nullptr) m_vectors.insert(m_vectors.end(), vector.values.begin(), vector.values.end());
    m_chunks.push_back({key, chunk.begin, chunk.end, chunk.line, m_strings.add(chunk.heading),
                        chunk.is_label ? 1U : 0U, vector.scale, vector.baseline, 0});
    m_text.add_chunk(static_cast<std::uint32_t>(m_notes.size() - 1), chunk.text + "\n" + chunk.keywords,
                     chunk.language);
  }

  VectorStore* m_store;
  util::StringTableBuilder m_paths;
  util::StringTableBuilder m_strings;
  std::vector<PageRecord> m_pages;
  std::vector<NoteRecord> m_notes;
  std::vector<ChunkRecord> m_chunks;
  std::vector<std::int8_t> m_vectors;
  search::TextIndexBuilder m_text;
};

}  // namespace

Snapshot::Snapshot(std::shared_ptr<const void> owner, std::string_view bytes)
    : m_owner(std::move(owner)), m_bytes(bytes) {
  util::SectionReader reader(bytes);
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
  if (!file || !util::checks_out_lately(path, *file, 0))
    return fail(Fault::damaged, "{} is damaged", path.string());
  const auto header = util::SectionReader(file->bytes).next<Header>();
  if (header.size() != 1 || header.front() != Header{})
    return fail(Fault::missing, "{} is from another version", path.string());
  return Snapshot(file->owner, file->bytes);
}

Snapshot Snapshot::build(std::span<const ChunkedPage> pages, std::string_view model_id,
                         VectorStore* vectors) {
  Builder builder(vectors);
  for (const auto& page : pages) builder.add(page);
  const auto bytes = std::make_shared<std::string>(builder.finish(model_id));
  return {bytes, *bytes};
}

Result<> Snapshot::save(const fs::path& path) const {
  return util::write_cache(path, 0, m_bytes);
}

}  // namespace bellek::recall
