#include "encoder/model_file.hpp"

#include <cstring>

#include "util/atomic_file.hpp"
#include "util/hash.hpp"

namespace bellek::encoder {
namespace {

using Checksum = std::uint64_t;

tl::unexpected<Error> damaged(const fs::path& path) {
  return fail(Fault::damaged, "the model file {} is damaged", path.string());
}

}  // namespace

ModelFile::ModelFile(fs::path path, util::File file, util::MappedFile mapping, util::SectionReader& reader)
    : m_path(std::move(path)),
      m_file(std::move(file)),
      m_mapping(std::move(mapping)),
      m_header(reader.next_value<Header>()),
      m_tokenizer(reader, family()),
      m_norms(reader.next<Norm>()),
      m_rotations(reader.next<Rotation>()),
      m_positions(reader.next<Row>()),
      m_slices(reader.next<std::int8_t>()),
      m_token_rows(reader.next<TokenRow>()) {}

Result<ModelFile> ModelFile::open(const fs::path& path) {
  util::MappedFile mapping = TRY(util::MappedFile::open(path));
  // A rename between the two openings does no harm: one name always has the same content.
  util::File file = TRY(util::RegularFile::open(path)).file;
  const std::string_view bytes = mapping.bytes();
  if (bytes.size() < sizeof(Checksum)) return damaged(path);
  mapping.prefer_huge_pages();
  util::SectionReader reader(bytes.substr(0, bytes.size() - sizeof(Checksum)));
  ModelFile model(path, std::move(file), std::move(mapping), reader);
  if (!reader.ok() || !model.has_sound_shape()) return damaged(path);
  return model;
}

bool ModelFile::has_sound_shape() const {
  const size_t limit = m_header.token_limit;
  return m_header.magic == k_magic && m_header.version == k_format_version && m_header.layers >= 1 &&
         m_header.layers <= k_most_layers && limit >= 2 && limit <= k_most_tokens &&
         m_norms.size() == steps() + 1 && m_slices.size() == m_header.layers * layer_size() &&
         (is_modern() ? m_rotations.size() == 2 * limit : m_positions.size() == limit) &&
         !m_token_rows.empty();
}

Result<> ModelFile::verify_checksum() const {
  const std::string_view bytes = m_mapping.bytes();
  const size_t end = bytes.size() - sizeof(Checksum);
  Checksum stored = 0;
  std::memcpy(&stored, bytes.data() + end, sizeof stored);
  if (util::hash(bytes.substr(0, end)) != stored) return damaged(m_path);
  return {};
}

size_t ModelFile::layer_size() const {
  return k_slices * (k_attention_shape.size() + feed_forward_shape(is_modern()).size());
}

Slice ModelFile::slice(size_t step, size_t index) const {
  Slice slice = is_attention(step) ? k_attention_shape : feed_forward_shape(is_modern());
  const size_t step_start = step / 2 * layer_size() + step % 2 * k_slices * k_attention_shape.size();
  slice.in.panels = &m_slices[step_start + index * slice.size()];
  slice.out.panels = slice.in.panels + slice.in.size();
  return slice;
}

void ModelFile::embed_token(std::uint32_t id, size_t position, float* out) const {
  // Read, and not touched through the mapping: there each token would cost a page fault and bring
  // up to 2 MB of the table into the process.
  TokenRow row{};
  if (id < m_token_rows.size()) {
    const auto offset = reinterpret_cast<const char*>(&m_token_rows[id]) - m_mapping.bytes().data();
    if (m_file.read_at(static_cast<size_t>(offset), &row, sizeof row, m_path) != sizeof row) row = {};
  }
  for (size_t at = 0; at < k_width; ++at) out[at] = row.scale * static_cast<float>(row.values[at]);
  if (is_modern()) return;
  for (size_t at = 0; at < k_width; ++at) out[at] += m_positions[position][at];
}

Result<> write_model_file(const fs::path& path, std::string_view sections) {
  const Checksum checksum = util::hash(sections);
  util::AtomicFile file = TRY(util::AtomicFile::create(path));
  // In one write, so that the page cache holds it in huge pages from the start.
  TRY(file.write(sections));
  TRY(file.write(util::bytes_of(std::span(&checksum, 1))));
  return file.commit();
}

}  // namespace bellek::encoder
