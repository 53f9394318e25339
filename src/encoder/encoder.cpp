#include "encoder/encoder.hpp"

#include <algorithm>
#include <stdexcept>

#include "encoder/network.hpp"

namespace bellek::encoder {

Encoder::Encoder(std::shared_ptr<const ModelFile> file, const Kernels& kernels)
    : m_file(std::move(file)), m_kernels(&kernels) {}

Result<Encoder> Encoder::open(const Model& model) {
  const Kernels* kernels = chosen_kernels();
  if (kernels == nullptr) return fail(Fault::system, "the encoder needs a processor with SSSE3");
  ModelFile file = TRY(ModelFile::open(converted_path(model)));
  return Encoder(std::make_shared<const ModelFile>(std::move(file)), *kernels);
}

Family Encoder::family() const {
  return m_file->family();
}

std::vector<std::uint32_t> Encoder::tokenize(std::string_view text) const {
  return m_file->tokenizer().encode(text);
}

Vector Encoder::embed_query(std::string_view text, size_t max_tokens, unsigned threads) const {
  const size_t limit = std::clamp<size_t>(max_tokens, 2, m_file->header().token_limit);
  return run_network(*m_file, *m_kernels, m_file->tokenizer().encode_ends(text, limit), threads);
}

Encoder::Embedded Encoder::embed_passage(std::string_view text) const {
  const Tokens tokens = m_file->tokenizer().encode_head(text, m_file->header().token_limit);
  return {run_network(*m_file, *m_kernels, tokens, 1), tokens.size()};
}

void dot_rows(std::span<const std::int8_t> rows, const Vector& query, std::span<float> out) {
  const Kernels* kernels = chosen_kernels();
  if (kernels == nullptr) throw std::logic_error("no encoder can have made this query");
  if (rows.size() < out.size() * k_dimensions) throw std::logic_error("fewer rows than results");
  kernels->dot_rows(rows.data(), out.size(), query.data(), out.data());
}

}  // namespace bellek::encoder
