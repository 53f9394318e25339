#pragma once

#include <span>

#include "encoder/format.hpp"
#include "encoder/tokenizer.hpp"
#include "util/files.hpp"

namespace bellek::encoder {

inline Family family_of(const Header& header) {
  return header.is_modern != 0 ? Family::granite : Family::minilm;
}

// A converted model, mapped. Whatever the file holds, what open() accepts is safe to read.
class ModelFile {
 public:
  // Checks the header and the size of each section: Fault::missing or Fault::damaged.
  static Result<ModelFile> open(const fs::path& path);
  // Reads every byte.
  Result<> verify_checksum() const;

  const Header& header() const { return m_header; }
  bool is_modern() const { return m_header.is_modern != 0; }
  Family family() const { return family_of(m_header); }
  const Tokenizer& tokenizer() const { return m_tokenizer; }

  size_t steps() const { return size_t{2} * m_header.layers; }
  static bool is_attention(size_t step) { return step % 2 == 0; }
  bool is_local(size_t step) const { return ((m_header.local_layers >> (step / 2)) & 1U) != 0; }
  // The norm that comes before a step; norm(steps()) is the final one.
  const Norm& norm(size_t step) const { return m_norms[step]; }
  Slice slice(size_t step, size_t index) const;
  // ModernBERT only.
  const Rotation& rotation(size_t step, size_t position) const {
    return m_rotations[(is_local(step) ? m_header.token_limit : 0) + position];
  }

  // Writes the k_width values that a token at `position` enters the network with.
  void embed_token(std::uint32_t id, size_t position, float* out) const;

 private:
  ModelFile(fs::path path, util::File file, util::MappedFile mapping, util::SectionReader& reader);
  bool has_sound_shape() const;
  size_t layer_size() const;

  fs::path m_path;
  util::File m_file;
  util::MappedFile m_mapping;
  // In the order of the file's sections.
  Header m_header;
  Tokenizer m_tokenizer;
  std::span<const Norm> m_norms;
  std::span<const Rotation> m_rotations;  // of global layers, then of local ones
  std::span<const Row> m_positions;       // BERT only
  std::span<const std::int8_t> m_slices;
  std::span<const TokenRow> m_token_rows;
};

// Writes `sections` and their checksum, wholly or not at all.
Result<> write_model_file(const fs::path& path, std::string_view sections);

}  // namespace bellek::encoder
