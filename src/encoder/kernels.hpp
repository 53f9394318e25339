#pragma once

#include "encoder/format.hpp"

namespace bellek::encoder {

// Rows of int16 activations, end to end, with a scale for each row.
struct Quantized {
  std::int16_t* values;
  float* scales;
};

// One head. Rows of queries, keys and values are k_head_width floats, `stride` apart.
struct Attention {
  const float* queries;
  const float* keys;
  const float* values;
  size_t stride;
  size_t query_count;  // the first so many tokens
  size_t token_count;
  size_t reach;    // how far to each side a token attends
  float* scratch;  // of attention_scratch(token_count) floats
  float* out;      // rows k_attention_slice apart
};

inline constexpr size_t k_query_tile = 4;

// Room for whole tiles, wherever among the tokens they start.
constexpr size_t padded_tokens(size_t tokens) {
  return (tokens + 15) / 16 * 16 + 32;
}

constexpr size_t attention_scratch(size_t tokens) {
  return (k_head_width + k_query_tile) * padded_tokens(tokens);
}

// The arithmetic, for one instruction set. Widths are multiples of 32, and nothing needs aligning.
struct Kernels {
  // out = the sum of `count` rows of k_width, `stride` apart.
  void (*add_rows)(const float* rows, size_t count, size_t stride, float* out);
  // Layer norm of one row of k_width.
  void (*normalize)(const float* row, const Norm& norm, float epsilon, float* out);
  // For project(), in a form of its own. Returns the scale.
  float (*quantize)(const float* row, size_t width, std::int16_t* out);
  // out = input × matrix + bias, plus `residual` unless that is null. Their rows are `stride` apart.
  // The matrix has k_width inputs at most, so that sums fit in 32 bits.
  void (*project)(Quantized input, size_t rows, const Matrix& matrix, const float* residual, float* out,
                  size_t stride);
  // Rotates `heads` adjacent heads in place.
  void (*rotate)(float* row, size_t heads, const Rotation& rotation);
  void (*attend)(const Attention& attention);
  // Activations of k_hidden_slice values, in place; the gate's factors follow them in the row.
  void (*gated_silu)(float* row);
  void (*gelu)(float* row);
  void (*dot_rows)(const std::int8_t* rows, size_t count, const float* query, float* out);
};

// Each exists only in a build for its architecture.
extern const Kernels k_ssse3_kernels;
extern const Kernels k_avx2_kernels;
extern const Kernels k_avx512_kernels;
extern const Kernels k_neon_kernels;
extern const Kernels k_dotprod_kernels;

}  // namespace bellek::encoder
