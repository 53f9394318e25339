#pragma once

// Kernels that work on one row at a time.

#include "encoder/simd/target.hpp"

BEGIN_KERNELS
namespace bellek::encoder::TARGET {

inline void add_rows(const float* rows, size_t count, size_t stride, float* out) {
  for (size_t at = 0; at < k_width; at += k_lanes) {
    Floats sum = load(rows + at);
    for (size_t row = 1; row < count; ++row) sum += load(rows + row * stride + at);
    store(sum, out + at);
  }
}

inline void normalize(const float* row, const Norm& norm, float epsilon, float* out) {
  Floats sum = all(0);
  for (size_t at = 0; at < k_width; at += 2 * k_lanes) sum += load(row + at) + load(row + at + k_lanes);
  const Floats mean = all(sum_of(sum) / k_width);

  Floats squares = all(0);
  for (size_t at = 0; at < k_width; at += 2 * k_lanes) {
    const Floats first = load(row + at) - mean;
    const Floats second = load(row + at + k_lanes) - mean;
    squares += hn::MulAdd(first, first, second * second);
  }
  const Floats scale = all(1 / std::sqrt(sum_of(squares) / k_width + epsilon));

  for (size_t at = 0; at < k_width; at += k_lanes) {
    const Floats standard = (load(row + at) - mean) * scale;
    store(hn::MulAdd(standard, load(&norm.weight[at]), load(&norm.bias[at])), out + at);
  }
}

inline float quantize(const float* row, size_t width, float limit, std::int16_t* out) {
  Floats largest = all(1e-20F);
  for (size_t at = 0; at < width; at += 2 * k_lanes) {
    largest = hn::Max(largest, hn::Max(hn::Abs(load(row + at)), hn::Abs(load(row + at + k_lanes))));
  }
  const float scale = max_of(largest) / limit;
  const Floats inverse = all(1 / scale);
  const hn::Rebind<std::int16_t, hn::ScalableTag<float>> narrow;
  for (size_t at = 0; at < width; at += k_lanes) {
    hn::StoreU(hn::DemoteTo(narrow, hn::NearestInt(load(row + at) * inverse)), narrow, out + at);
  }
  return scale;
}

inline void rotate(float* row, size_t heads, const Rotation& rotation) {
  constexpr size_t half = k_head_width / 2;
  for (float* head = row; head < row + heads * k_head_width; head += k_head_width) {
    for (size_t at = 0; at < half; at += k_lanes) {
      const Floats cosine = load(&rotation.cosines[at]);
      const Floats sine = load(&rotation.sines[at]);
      const Floats x = load(head + at);
      const Floats y = load(head + half + at);
      store(hn::NegMulAdd(y, sine, x * cosine), head + at);
      store(hn::MulAdd(x, sine, y * cosine), head + half + at);
    }
  }
}

inline void gated_silu(float* row) {
  for (size_t at = 0; at < k_hidden_slice; at += k_lanes) {
    const Floats x = load(row + at);
    store(x * load(row + k_hidden_slice + at) / (all(1) + exponential(hn::Neg(x))), row + at);
  }
}

// max(x, 0) - |x| erfc(|x| / √2) / 2, with erfc by Abramowitz and Stegun's formula 7.1.26.
inline void gelu(float* row) {
  for (size_t at = 0; at < k_hidden_slice; at += k_lanes) {
    const Floats x = load(row + at);
    const Floats size = hn::Abs(x);
    const Floats t = all(1) / hn::MulAdd(size, all(0.3275911F * 0.70710678F), all(1));
    Floats series = hn::MulAdd(t, all(1.061405429F), all(-1.453152027F));
    series = hn::MulAdd(t, series, all(1.421413741F));
    series = hn::MulAdd(t, series, all(-0.284496736F));
    series = hn::MulAdd(t, series, all(0.254829592F));
    const Floats complement = t * series * exponential(x * x * all(-0.5F));
    store(hn::NegMulAdd(size * all(0.5F), complement, hn::Max(x, all(0))), row + at);
  }
}

}  // namespace bellek::encoder::TARGET
END_KERNELS
