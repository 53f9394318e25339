#pragma once

// The shapes of the network and of the converted file; docs/encoder.md describes the file.

#include <array>
#include <cstddef>
#include <cstdint>

namespace bellek::encoder {

// Raise it with any change to the file or to the vectors: it is part of every Model::id.
inline constexpr std::uint32_t k_format_version = 1;
inline constexpr std::array<char, 8> k_magic{'b', 'e', 'l', 'l', 'e', 'k', 'E', 'M'};

inline constexpr size_t k_width = 384;
inline constexpr size_t k_head_width = 32;
inline constexpr size_t k_hidden_width = 1536;
inline constexpr size_t k_most_layers = 32;
inline constexpr size_t k_most_tokens = 512;

// A layer is two steps, attention and then feed-forward. A step is cut into slices, by heads or by
// hidden units, whose results add up; threads that share a text thus read different weights.
inline constexpr size_t k_slices = 4;
inline constexpr size_t k_attention_slice = k_width / k_slices;
inline constexpr size_t k_hidden_slice = k_hidden_width / k_slices;

struct Header {
  std::array<char, 8> magic;
  std::uint32_t version;
  std::uint32_t is_modern;  // ModernBERT if not 0, else BERT
  std::uint32_t layers;
  std::uint32_t token_limit;
  std::uint32_t local_layers;  // a bit for each layer that attends within `reach` only
  std::uint32_t reach;
  float norm_epsilon;
};

using Row = std::array<float, k_width>;

struct Norm {
  Row weight;
  Row bias;
};

struct TokenRow {
  float scale;
  std::array<std::int8_t, k_width> values;
};

// The rotary encoding of one position.
struct Rotation {
  std::array<float, k_head_width / 2> cosines;
  std::array<float, k_head_width / 2> sines;
};

// A matrix is stored as the kernel reads it, in panels of 32 outputs. A panel holds int8 weights as
// [inputs / 2][32 outputs][2 inputs], and then a PanelEnd.
inline constexpr size_t k_panel_width = 32;

struct PanelEnd {
  std::array<float, k_panel_width> scales;
  std::array<float, k_panel_width> biases;
};

struct Matrix {
  const std::int8_t* panels;
  size_t inputs;
  size_t outputs;

  constexpr size_t panel_size() const { return inputs * k_panel_width + sizeof(PanelEnd); }
  constexpr size_t size() const { return outputs / k_panel_width * panel_size(); }
};

// A slice goes from the network's width to its own, and back.
struct Slice {
  Matrix in;
  Matrix out;

  constexpr size_t size() const { return in.size() + out.size(); }
};

// Its `in` gives queries, keys and values, in that order.
inline constexpr Slice k_attention_shape{{nullptr, k_width, 3 * k_attention_slice},
                                         {nullptr, k_attention_slice, k_width}};

// With a gate, `in` gives the values to activate and then those to multiply them by.
constexpr Slice feed_forward_shape(bool gated) {
  return {{nullptr, k_width, (gated ? 2 : 1) * k_hidden_slice}, {nullptr, k_hidden_slice, k_width}};
}

}  // namespace bellek::encoder
