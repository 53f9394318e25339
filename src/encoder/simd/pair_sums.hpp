#pragma once

// Sums of products, two inputs at a time, with the weights widened to int16.

#include "encoder/simd/rows.hpp"

BEGIN_KERNELS
namespace bellek::encoder::TARGET {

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

// The weights of the next inputs, for a tile's left and right half.
struct PairWeights {
  using Sums = PairSums;
  static constexpr size_t k_inputs = 2;

  HWY_INLINE explicit PairWeights(const std::int8_t* from)
      : left(load_widened(from)), right(load_widened(from + 2 * k_lanes)) {}

  HWY_INLINE void multiply(const std::int16_t* input, Sums& left_sums, Sums& right_sums) const {
    const Shorts pair = repeat_pair(input);
    left_sums.add(pair, left);
    right_sums.add(pair, right);
  }

  // Into the form that multiply() reads. Returns the scale.
  static HWY_INLINE float quantize_input(const float* row, size_t width, std::int16_t* out) {
    return quantize(row, width, INT16_MAX, out);
  }

  Shorts left;
  Shorts right;
};

}  // namespace bellek::encoder::TARGET
END_KERNELS
