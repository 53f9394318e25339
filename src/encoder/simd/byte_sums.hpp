#pragma once

// Sums of products by Arm's dot product, which takes only bytes. int8 activations would cost too much
// fidelity, so each int16 is split into a high and a low byte: still half the multiplications of plain NEON.

#include <arm_neon.h>

#include "encoder/simd/rows.hpp"

BEGIN_KERNELS
namespace bellek::encoder::TARGET {

struct ByteSums {
  int32x4_t high;
  int32x4_t low;

  HWY_INLINE void clear() { high = low = vdupq_n_s32(0); }
  // Each lane of `first` and `second` holds one output's weights for four inputs.
  HWY_INLINE void add(int8x16_t first, int8x16_t second, int8x16_t input) {
    high = vdotq_laneq_s32(vdotq_laneq_s32(high, first, input, 0), second, input, 1);
    low = vdotq_laneq_s32(vdotq_laneq_s32(low, first, input, 2), second, input, 3);
  }
  HWY_INLINE Floats total() const { return Floats(vcvtq_f32_s32(vmlaq_n_s32(low, high, 256))); }
};

// As PairWeights.
struct ByteWeights {
  using Sums = ByteSums;
  static constexpr size_t k_inputs = 8;

  HWY_INLINE explicit ByteWeights(const std::int8_t* from)
      : first(four_inputs(from)), second(four_inputs(from + 4 * k_panel_width)) {}

  HWY_INLINE void multiply(const std::int16_t* input, Sums& left_sums, Sums& right_sums) const {
    const int8x16_t bytes = vreinterpretq_s8_s16(vld1q_s16(input));
    left_sums.add(first.val[0], second.val[0], bytes);
    right_sums.add(first.val[1], second.val[1], bytes);
  }

  // Each eight values become their high bytes, and then their low ones. Both are signed.
  static HWY_INLINE float quantize_input(const float* row, size_t width, std::int16_t* out) {
    const float scale = quantize(row, width, INT8_MAX * 256 + INT8_MAX, out);
    for (std::int16_t* eight = out; eight != out + width; eight += k_inputs) {
      const int16x8_t values = vld1q_s16(eight);
      vst1q_s16(eight, vreinterpretq_s16_s8(vcombine_s8(vrshrn_n_s16(values, 8), vmovn_s16(values))));
    }
    return scale;
  }

  // The panel holds them in pairs.
  static HWY_INLINE int8x16x2_t four_inputs(const std::int8_t* from) {
    const int16x8x2_t zipped = vzipq_s16(vreinterpretq_s16_s8(vld1q_s8(from)),
                                         vreinterpretq_s16_s8(vld1q_s8(from + 2 * k_panel_width)));
    return {{vreinterpretq_s8_s16(zipped.val[0]), vreinterpretq_s8_s16(zipped.val[1])}};
  }

  int8x16x2_t first;
  int8x16x2_t second;
};

}  // namespace bellek::encoder::TARGET
END_KERNELS
