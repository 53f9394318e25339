#pragma once

// Products of int16 activations and int8 weights: nine tenths of the encoder's time.

#include "encoder/simd/rows.hpp"

BEGIN_KERNELS
namespace bellek::encoder::HWY_NAMESPACE {

static_assert(k_width * 128 * 32768 <= INT32_MAX, "a row's sum must fit in a lane");

// In each 32-bit lane, a running sum of the products of adjacent int16 pairs.
struct PairSums {
  Ints first;
  Ints second;  // takes a register on NEON only

  HWY_INLINE void clear() { first = second = hn::Zero(k_i32); }
  HWY_INLINE void add(Shorts a, Shorts b) {
#ifdef KERNELS_USE_VNNI
    first.raw = _mm512_dpwssd_epi32(first.raw, a.raw, b.raw);
#else
    first = hn::ReorderWidenMulAccumulate(k_i32, a, b, first, second);
#endif
#if HWY_ARCH_X86 && !defined(__clang__)
    // Left to itself, GCC 12 keeps a tile's sums on the stack.
    __asm__("" : "+v"(first.raw));
#endif
  }
  HWY_INLINE Floats total() const { return hn::ConvertTo(k_f32, hn::RearrangeToOddPlusEven(first, second)); }
};

HWY_INLINE Shorts load_widened(const std::int8_t* from) {
  return hn::PromoteTo(k_i16, hn::LoadU(hn::Rebind<std::int8_t, hn::ScalableTag<std::int16_t>>(), from));
}

HWY_INLINE Shorts repeat_pair(const std::int16_t* pair) {
  std::int32_t both = 0;
  std::memcpy(&both, pair, sizeof both);
  return hn::BitCast(k_i16, hn::Set(k_i32, both));
}

// A tile is two vectors wide, and as high as the registers allow.
inline constexpr size_t k_tile_width = 2 * k_lanes;
inline constexpr size_t k_tile_height = k_lanes == 16 ? 12 : 6;

// Pointers are to the tile's first row and column.
struct Tile {
  const std::int16_t* input;
  const float* input_scales;
  const std::int8_t* weights;
  const float* scales;
  const float* biases;
  const float* residual;
  float* out;
  size_t stride;
  // The tile's share of the next panel, to prefetch: in a new process, all weights come from memory.
  const std::int8_t* ahead;
  size_t ahead_step;
};

HWY_INLINE void write_sums(const PairSums& sums, const Tile& tile, size_t row, size_t column) {
  const size_t at = row * tile.stride + column;
  const Floats scale = all(tile.input_scales[row]) * load(tile.scales + column);
  Floats result = hn::MulAdd(sums.total(), scale, load(tile.biases + column));
  if (tile.residual != nullptr) result += load(tile.residual + at);
  store(result, tile.out + at);
}

// With `Inputs` known, one register addresses all the rows.
template <size_t Inputs, size_t Height>
HWY_NOINLINE void multiply_tile(const Tile& tile) {
  std::array<PairSums, Height> left;
  std::array<PairSums, Height> right;
  UNROLLED for (size_t row = 0; row < Height; ++row) {
    left[row].clear();
    right[row].clear();
  }
  const std::int8_t* weights = tile.weights;
  const std::int8_t* ahead = tile.ahead;
  for (const std::int16_t* input = tile.input; input != tile.input + Inputs; input += 2) {
    const Shorts left_weights = load_widened(weights);
    const Shorts right_weights = load_widened(weights + 2 * k_lanes);
    weights += 2 * k_panel_width;
    __builtin_prefetch(ahead, 0, 2);
    ahead += tile.ahead_step;
    UNROLLED for (size_t row = 0; row < Height; ++row) {
      const Shorts pair = repeat_pair(input + row * Inputs);
      left[row].add(pair, left_weights);
      right[row].add(pair, right_weights);
    }
  }
  const Tile target = tile;  // a copy, which the stores cannot alias
  UNROLLED for (size_t row = 0; row < Height; ++row) {
    write_sums(left[row], target, row, 0);
    write_sums(right[row], target, row, k_lanes);
  }
}

template <size_t Inputs, size_t Height = k_tile_height>
HWY_INLINE void multiply_tile_of_height(size_t height, const Tile& tile) {
  if (height == Height) {
    multiply_tile<Inputs, Height>(tile);
  } else if constexpr (Height > 1) {
    multiply_tile_of_height<Inputs, Height - 1>(height, tile);
  }
}

template <size_t Inputs>
void project_panels(Quantized input, size_t rows, const Matrix& matrix, const float* residual, float* out,
                    size_t stride) {
  // Tiles are of even height, since a low one leaves the multipliers waiting.
  const size_t bands = (rows + k_tile_height - 1) / k_tile_height;
  const size_t tiles_in_panel = bands * (k_panel_width / k_tile_width);
  const size_t ahead_step = (2 * k_panel_width + tiles_in_panel - 1) / tiles_in_panel;
  const std::int8_t* ahead = nullptr;
  for (size_t column = 0; column < matrix.outputs; column += k_tile_width) {
    const std::int8_t* panel = matrix.panels + column / k_panel_width * matrix.panel_size();
    const auto& end = *reinterpret_cast<const PanelEnd*>(panel + Inputs * k_panel_width);
    const size_t lane = column % k_panel_width;
    if (lane == 0) ahead = panel + matrix.panel_size();
    for (size_t band = 0, row = 0; band < bands; ++band) {
      const size_t height = rows / bands + (band < rows % bands ? 1 : 0);
      const size_t at = row * stride + column;
      multiply_tile_of_height<Inputs>(
          height, {input.values + row * Inputs, input.scales + row, panel + 2 * lane, &end.scales[lane],
                   &end.biases[lane], residual != nullptr ? residual + at : nullptr, out + at, stride, ahead,
                   ahead_step});
      ahead += ahead_step * Inputs / 2;
      row += height;
    }
  }
}

inline void project(Quantized input, size_t rows, const Matrix& matrix, const float* residual, float* out,
                    size_t stride) {
  static_assert(k_hidden_slice == k_width, "there are matrices of two depths only");
  if (matrix.inputs == k_width) {
    project_panels<k_width>(input, rows, matrix, residual, out, stride);
  } else {
    project_panels<k_attention_slice>(input, rows, matrix, residual, out, stride);
  }
}

inline void dot_rows(const std::int8_t* rows, size_t count, const float* query, float* out) {
  std::array<std::int16_t, k_width> narrow;
  const float scale = quantize(query, k_width, narrow.data());
  for (size_t row = 0; row < count; ++row, rows += k_width) {
    PairSums sums;
    sums.clear();
    UNROLLED for (size_t at = 0; at < k_width; at += 2 * k_lanes) {
      sums.add(load_widened(rows + at), hn::LoadU(k_i16, &narrow[at]));
    }
    out[row] = sum_of(sums.total()) * scale;
  }
}

}  // namespace bellek::encoder::HWY_NAMESPACE
END_KERNELS
