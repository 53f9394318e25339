#pragma once

// Attention of one head, in floats, for a few queries at a time.

#include "encoder/simd/target.hpp"

BEGIN_KERNELS
namespace bellek::encoder::TARGET {

template <typename T>
struct Strided {
  T* start;
  size_t stride;

  HWY_INLINE T* operator[](size_t row) const { return start + row * stride; }
};

// out[Height][columns] = a[Height][depth] × b[depth][columns], with `columns` rounded up to two vectors.
template <size_t Height>
HWY_INLINE void multiply_floats(Strided<const float> a, Strided<const float> b, size_t depth, size_t columns,
                                Strided<float> out) {
  for (size_t column = 0; column < columns; column += 2 * k_lanes) {
    std::array<Floats, Height> left;
    std::array<Floats, Height> right;
    UNROLLED for (size_t row = 0; row < Height; ++row) left[row] = right[row] = all(0);
    for (size_t at = 0; at < depth; ++at) {
      const Floats b_left = load(b[at] + column);
      const Floats b_right = load(b[at] + column + k_lanes);
      UNROLLED for (size_t row = 0; row < Height; ++row) {
        const Floats factor = all(a[row][at]);
        left[row] = hn::MulAdd(factor, b_left, left[row]);
        right[row] = hn::MulAdd(factor, b_right, right[row]);
      }
    }
    UNROLLED for (size_t row = 0; row < Height; ++row) {
      store(left[row], out[row] + column);
      store(right[row], out[row] + column + k_lanes);
    }
  }
}

// Turns the scores in [first, last) into weights that sum to 1, and the others of `count` into none.
HWY_INLINE void softmax(float* scores, size_t first, size_t last, size_t count) {
  constexpr float masked = -1e30F;
  for (size_t at = 0; at < first; ++at) scores[at] = masked;
  for (size_t at = last; at < count; at += k_lanes) store(all(masked), scores + at);
  store(all(masked), scores + count);

  Floats largest = all(masked);
  for (size_t at = 0; at < count; at += k_lanes) largest = hn::Max(largest, load(scores + at));
  largest = all(max_of(largest));
  Floats sum = all(0);
  for (size_t at = 0; at < count; at += k_lanes) {
    const Floats weight = exponential(load(scores + at) - largest);
    store(weight, scores + at);
    sum += weight;
  }
  const Floats inverse = all(1 / sum_of(sum));
  for (size_t at = 0; at < count; at += k_lanes) store(load(scores + at) * inverse, scores + at);
}

template <size_t Height>
HWY_INLINE void attend_queries(const Attention& head, Strided<float> turned_keys, size_t query) {
  const size_t first = query - std::min(query, head.reach);
  const size_t count = std::min(head.token_count, query + Height + head.reach) - first;
  const Strided<float> scores{turned_keys[k_head_width], turned_keys.stride};
  multiply_floats<Height>({head.queries + query * head.stride, head.stride},
                          {turned_keys.start + first, turned_keys.stride}, k_head_width, count, scores);
  for (size_t row = 0; row < Height; ++row) {
    const size_t place = query + row - first;
    softmax(scores[row], place - std::min(place, head.reach), std::min(count, place + head.reach + 1), count);
  }
  multiply_floats<Height>({scores.start, scores.stride}, {head.values + first * head.stride, head.stride},
                          count, k_head_width, {head.out + query * k_attention_slice, k_attention_slice});
}

inline void attend(const Attention& head) {
  // Keys become columns, so that a vector holds one query's scores for several tokens.
  const Strided<float> turned_keys{head.scratch, padded_tokens(head.token_count)};
  const float scale = 1 / std::sqrt(static_cast<float>(k_head_width));
  for (size_t at = 0; at < k_head_width; ++at) {
    float* turned = turned_keys[at];
    for (size_t token = 0; token < head.token_count; ++token) {
      turned[token] = head.keys[token * head.stride + at] * scale;
    }
    for (size_t pad = 0; pad < 2 * k_lanes; pad += k_lanes) store(all(0), turned + head.token_count + pad);
  }
  size_t query = 0;
  for (; query + k_query_tile <= head.query_count; query += k_query_tile) {
    attend_queries<k_query_tile>(head, turned_keys, query);
  }
  for (; query < head.query_count; ++query) attend_queries<1>(head, turned_keys, query);
}

}  // namespace bellek::encoder::TARGET
END_KERNELS
