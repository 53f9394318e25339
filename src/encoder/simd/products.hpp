#pragma once

// Products of int16 activations and int8 weights: nine tenths of the encoder's time.

#include "encoder/simd/pair_sums.hpp"
#ifdef KERNELS_USE_DOT_PRODUCT
#include "encoder/simd/byte_sums.hpp"
#endif

BEGIN_KERNELS
namespace bellek::encoder::TARGET {

#ifdef KERNELS_USE_DOT_PRODUCT
using Weights = ByteWeights;
#else
using Weights = PairWeights;
#endif
using Sums = Weights::Sums;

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

HWY_INLINE void write_sums(const Sums& sums, const Tile& tile, size_t row, size_t column) {
  const size_t at = row * tile.stride + column;
  const Floats scale = all(tile.input_scales[row]) * load(tile.scales + column);
  Floats result = hn::MulAdd(sums.total(), scale, load(tile.biases + column));
  if (tile.residual != nullptr) result += load(tile.residual + at);
  store(result, tile.out + at);
}

// With `Inputs` known, one register addresses all the rows.
template <size_t Inputs, size_t Height>
HWY_NOINLINE void multiply_tile(const Tile& tile) {
  std::array<Sums, Height> left;
  std::array<Sums, Height> right;
  UNROLLED for (size_t row = 0; row < Height; ++row) {
    left[row].clear();
    right[row].clear();
  }
  const std::int8_t* weights = tile.weights;
  const std::int8_t* ahead = tile.ahead;
  for (const std::int16_t* input = tile.input; input != tile.input + Inputs; input += Weights::k_inputs) {
    const Weights next(weights);
    weights += Weights::k_inputs * k_panel_width;
    UNROLLED for (size_t pair = 0; pair < Weights::k_inputs / 2; ++pair) {
      __builtin_prefetch(ahead, 0, 2);
      ahead += tile.ahead_step;
    }
    UNROLLED for (size_t row = 0; row < Height; ++row)
        next.multiply(input + row * Inputs, left[row], right[row]);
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

inline float quantize_input(const float* row, size_t width, std::int16_t* out) {
  return Weights::quantize_input(row, width, out);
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
  const float scale = quantize(query, k_width, INT16_MAX, narrow.data());
  for (size_t row = 0; row < count; ++row, rows += k_width) {
    PairSums sums;
    sums.clear();
    UNROLLED for (size_t at = 0; at < k_width; at += 2 * k_lanes) {
      sums.add(load_widened(rows + at), hn::LoadU(k_i16, &narrow[at]));
    }
    out[row] = sum_of(sums.total()) * scale;
  }
}

}  // namespace bellek::encoder::TARGET
END_KERNELS
