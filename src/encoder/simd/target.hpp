#pragma once

// What the kernels share. Only kernels.cpp includes this folder, once for each instruction set.

#include <hwy/highway.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numbers>

#include "encoder/kernels.hpp"

// Functions between BEGIN_KERNELS and END_KERNELS may use the instruction set. Highway's own target
// with VNNI also asks for extensions that many processors with VNNI lack.
#ifdef KERNELS_USE_VNNI
#define BEGIN_KERNELS  \
  HWY_PUSH_ATTRIBUTES( \
      "avx2,bmi,bmi2,fma,f16c,pclmul,aes,avx512f,avx512vl,avx512dq,avx512bw,avx512cd,avx512vnni")
#define END_KERNELS HWY_POP_ATTRIBUTES
#else
#define BEGIN_KERNELS HWY_BEFORE_NAMESPACE();
#define END_KERNELS HWY_AFTER_NAMESPACE();
#endif

// Loops over a tile must be unrolled, or its sums cannot stay in registers.
#define UNROLLED _Pragma("GCC unroll 16")

BEGIN_KERNELS
namespace bellek::encoder::TARGET {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr size_t k_lanes = HWY_LANES(float);
inline constexpr hn::ScalableTag<float> k_f32;
inline constexpr hn::ScalableTag<std::int32_t> k_i32;
inline constexpr hn::ScalableTag<std::int16_t> k_i16;
using Floats = hn::Vec<hn::ScalableTag<float>>;
using Ints = hn::Vec<hn::ScalableTag<std::int32_t>>;
using Shorts = hn::Vec<hn::ScalableTag<std::int16_t>>;

HWY_INLINE Floats load(const float* from) {
  return hn::LoadU(k_f32, from);
}

HWY_INLINE void store(Floats values, float* to) {
  hn::StoreU(values, k_f32, to);
}

HWY_INLINE Floats all(float value) {
  return hn::Set(k_f32, value);
}

HWY_INLINE float sum_of(Floats values) {
  return hn::GetLane(hn::SumOfLanes(k_f32, values));
}

HWY_INLINE float max_of(Floats values) {
  return hn::GetLane(hn::MaxOfLanes(k_f32, values));
}

// Good to 3 parts in a million, in half the steps of Highway's Exp: 2 to a fraction by a fitted
// polynomial, and the whole part added to the exponent. The clamp keeps away from infinity, and from
// subnormal numbers, which are slow.
HWY_INLINE Floats exponential(Floats values) {
  const Floats power = hn::Clamp(values * all(std::numbers::log2e_v<float>), all(-64), all(64));
  const Ints whole = hn::NearestInt(power);
  const Floats fraction = power - hn::ConvertTo(k_f32, whole);
  Floats series = hn::MulAdd(fraction, all(0.009560559F), all(0.055917455F));
  series = hn::MulAdd(fraction, series, all(0.240249838F));
  series = hn::MulAdd(fraction, series, all(0.693121917F));  // NOLINT(*-std-numbers): fitted, not ln 2
  series = hn::MulAdd(fraction, series, all(0.999999189F));
  return hn::BitCast(k_f32, hn::BitCast(k_i32, series) + hn::ShiftLeft<23>(whole));
}

}  // namespace bellek::encoder::TARGET
END_KERNELS
