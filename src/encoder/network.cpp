#include "encoder/network.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <numeric>

#include "encoder/team.hpp"

namespace bellek::encoder {
namespace {

static_assert(k_dimensions == k_width);

// Rows that go through a feed-forward slice together: enough to pay for reading its weights, and
// few enough to stay in the cache.
constexpr size_t k_block_rows = 48;

// Uninitialised, so that a page costs nothing until its thread first writes to it.
template <typename T>
class Buffer {
 public:
  explicit Buffer(size_t count) : m_items(static_cast<T*>(operator new(count * sizeof(T), k_cache_line))) {}
  T* at(size_t index = 0) const { return m_items.get() + index; }

 private:
  static constexpr std::align_val_t k_cache_line{64};
  struct Release {
    void operator()(T* items) const { operator delete(items, k_cache_line); }
  };
  std::unique_ptr<T, Release> m_items;
};

struct QuantizedBuffer {
  explicit QuantizedBuffer(size_t rows) : values(rows * k_width), scales(rows) {}
  Quantized from(size_t row) const { return {values.at(row * k_width), scales.at(row)}; }

  Buffer<std::int16_t> values;
  Buffer<float> scales;
};

// What a thread keeps to itself.
struct Workspace {
  explicit Workspace(size_t tokens)
      : input(tokens),
        inner(tokens),
        wide(std::max(tokens * 4 * k_attention_slice + attention_scratch(tokens),
                      std::min(tokens, k_block_rows) * 2 * k_hidden_slice)) {}

  size_t input_step = SIZE_MAX;
  QuantizedBuffer input;  // of `input_step`, normalised
  QuantizedBuffer inner;  // on its way from a slice's first matrix to its second
  Buffer<float> wide;
};

// The state of the text is held as one share for each slice, to be added up by whoever reads it;
// the first slice's share carries the residual. A step reads one set of shares and writes the other.
class Pass {
 public:
  Pass(const ModelFile& model, const Kernels& kernels, std::span<const std::uint32_t> tokens)
      : m_model(model),
        m_kernels(kernels),
        m_tokens(tokens.size()),
        m_shares(2 * k_slices * m_tokens * k_width) {
    for (size_t row = 0; row < m_tokens; ++row) model.embed_token(tokens[row], row, share(0, 0, row));
  }

  void run_slice(size_t step, size_t index, Workspace& space) const {
    // Each thread prepares the input for itself, which is quicker than waiting for another to do so.
    // The first slice is always the first that its thread takes in a step.
    if (std::exchange(space.input_step, step) != step) prepare_input(step, index == 0, space);
    if (ModelFile::is_attention(step)) {
      attend(step, index, space);
    } else {
      feed_forward(step, index, space);
    }
  }

  // The sum of the rows that the last step kept.
  Vector pool() const {
    Vector pooled{};
    for (size_t row = 0; row < rows_into(m_model.steps()); ++row) {
      Row state;
      Row normal;
      read_row(m_model.steps(), row, state.data(), normal.data());
      std::ranges::transform(pooled, normal, pooled.begin(), std::plus());
    }
    return pooled;
  }

 private:
  float* share(size_t step, size_t index, size_t row) const {
    return m_shares.at(((step % 2 * k_slices + index) * m_tokens + row) * k_width);
  }

  // ModernBERT's vector is its first token's, so after the last attention no other row matters.
  size_t rows_into(size_t step) const {
    return m_model.is_modern() && step + 1 >= m_model.steps() ? 1 : m_tokens;
  }

  void read_row(size_t step, size_t row, float* state, float* normal) const {
    m_kernels.add_rows(share(step, 0, row), step == 0 ? 1 : k_slices, m_tokens * k_width, state);
    m_kernels.normalize(state, m_model.norm(step), m_model.header().norm_epsilon, normal);
  }

  void prepare_input(size_t step, bool with_residual, const Workspace& space) const {
    // ModernBERT's norms lie beside the residual path, but for the first; BERT's all lie on it.
    const bool residual_is_normal = !m_model.is_modern() || step == 0;
    for (size_t row = 0; row < rows_into(step); ++row) {
      alignas(64) Row state;
      alignas(64) Row normal;
      read_row(step, row, state.data(), normal.data());
      *space.input.scales.at(row) = m_kernels.quantize(normal.data(), k_width, space.input.from(row).values);
      if (with_residual) std::ranges::copy(residual_is_normal ? normal : state, share(step + 1, 0, row));
    }
  }

  void attend(size_t step, size_t index, const Workspace& space) const {
    constexpr size_t stride = k_attention_shape.in.outputs;
    const Slice slice = m_model.slice(step, index);
    const size_t queries = rows_into(step + 1);
    float* projected = space.wide.at();
    float* attended = projected + m_tokens * stride;

    const Matrix to_queries{slice.in.panels, k_width, k_attention_slice};
    const Matrix to_keys_and_values{slice.in.panels + to_queries.size(), k_width, 2 * k_attention_slice};
    m_kernels.project(space.input.from(0), queries, to_queries, nullptr, projected, stride);
    m_kernels.project(space.input.from(0), m_tokens, to_keys_and_values, nullptr,
                      projected + k_attention_slice, stride);
    for (size_t row = 0; m_model.is_modern() && row < m_tokens; ++row) {
      const size_t first = row < queries ? 0 : k_attention_slice;
      m_kernels.rotate(projected + row * stride + first, (2 * k_attention_slice - first) / k_head_width,
                       m_model.rotation(step, row));
    }
    for (size_t head = 0; head < k_attention_slice; head += k_head_width) {
      m_kernels.attend({.queries = projected + head,
                        .keys = projected + k_attention_slice + head,
                        .values = projected + 2 * k_attention_slice + head,
                        .stride = stride,
                        .query_count = queries,
                        .token_count = m_tokens,
                        .reach = m_model.is_local(step) ? m_model.header().reach : m_tokens,
                        .scratch = attended + m_tokens * k_attention_slice,
                        .out = attended + head});
    }
    for (size_t row = 0; row < queries; ++row)
      keep_inner(attended + row * k_attention_slice, row, slice, space);
    write_share(step, index, 0, queries, space);
  }

  void feed_forward(size_t step, size_t index, const Workspace& space) const {
    const Slice slice = m_model.slice(step, index);
    const auto activate = m_model.is_modern() ? m_kernels.gated_silu : m_kernels.gelu;
    for (size_t first = 0; first < rows_into(step); first += k_block_rows) {
      const size_t rows = std::min(k_block_rows, rows_into(step) - first);
      m_kernels.project(space.input.from(first), rows, slice.in, nullptr, space.wide.at(), slice.in.outputs);
      for (size_t row = 0; row < rows; ++row) {
        float* hidden = space.wide.at(row * slice.in.outputs);
        activate(hidden);
        keep_inner(hidden, row, slice, space);
      }
      write_share(step, index, first, rows, space);
    }
  }

  void keep_inner(const float* values, size_t row, const Slice& slice, const Workspace& space) const {
    const size_t width = slice.out.inputs;
    *space.inner.scales.at(row) = m_kernels.quantize(values, width, space.inner.values.at(row * width));
  }

  void write_share(size_t step, size_t index, size_t first, size_t rows, const Workspace& space) const {
    float* out = share(step + 1, index, first);
    m_kernels.project(space.inner.from(0), rows, m_model.slice(step, index).out, index == 0 ? out : nullptr,
                      out, k_width);
  }

  const ModelFile& m_model;
  const Kernels& m_kernels;
  size_t m_tokens;
  Buffer<float> m_shares;
};

Vector to_unit_length(Vector vector) {
  const double length = std::sqrt(std::inner_product(vector.begin(), vector.end(), vector.begin(), 0.0));
  if (!std::isnormal(length)) {
    // Only damaged weights lead here. This vector is close to no text's.
    vector.fill(1 / std::sqrt(static_cast<float>(k_dimensions)));
    return vector;
  }
  for (float& value : vector) value = static_cast<float>(value / length);
  return vector;
}

}  // namespace

Vector run_network(const ModelFile& model, const Kernels& kernels, std::span<const std::uint32_t> tokens,
                   unsigned threads) {
  assert(!tokens.empty() && tokens.size() <= model.header().token_limit);
  threads = std::clamp<unsigned>(threads, 1, k_slices);
  const Pass pass(model, kernels, tokens);
  std::vector<Workspace> spaces;
  spaces.reserve(threads);
  while (spaces.size() < threads) spaces.emplace_back(tokens.size());
  run_steps(model.steps(), k_slices, threads,
            [&](unsigned worker, size_t step, size_t index) { pass.run_slice(step, index, spaces[worker]); });
  return to_unit_length(pass.pool());
}

}  // namespace bellek::encoder
