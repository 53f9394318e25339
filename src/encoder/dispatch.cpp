#include <algorithm>

#include "encoder/encoder.hpp"
#include "encoder/network.hpp"
#include "util/environment.hpp"
#include "util/process.hpp"

namespace bellek::encoder {
namespace {

struct InstructionSet {
  std::string_view name;
  const Kernels* kernels;
};

// Best first. Highway's own dispatch needs its shared library, which adds 4 ms to each start.
std::vector<InstructionSet> supported_sets() {
#ifdef __x86_64__
  const bool avx2 =
      __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2");
  const bool avx512 = avx2 && __builtin_cpu_supports("avx512vnni") && __builtin_cpu_supports("avx512bw") &&
                      __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq");
  std::vector<InstructionSet> sets;
  if (avx512) sets.push_back({"avx512", &k_avx512_kernels});
  if (avx2) sets.push_back({"avx2", &k_avx2_kernels});
  if (__builtin_cpu_supports("ssse3")) sets.push_back({"ssse3", &k_ssse3_kernels});
  return sets;
#else
  std::vector<InstructionSet> sets;
  if (util::has_arm_dot_product()) sets.push_back({"dotprod", &k_dotprod_kernels});
  sets.push_back({"neon", &k_neon_kernels});
  return sets;
#endif
}

InstructionSet chosen_set() {
  const auto sets = supported_sets();
  if (sets.empty()) return {"none", nullptr};
  const std::string wanted = util::environment("BELLEK_SIMD").value_or("");
  const auto named = std::ranges::find(sets, wanted, &InstructionSet::name);
  return named != sets.end() ? *named : sets.front();
}

}  // namespace

const Kernels* chosen_kernels() {
  return chosen_set().kernels;
}

std::string_view instruction_set() {
  return chosen_set().name;
}

std::vector<std::string_view> instruction_sets() {
  std::vector<std::string_view> names;
  std::ranges::transform(supported_sets(), std::back_inserter(names), &InstructionSet::name);
  return names;
}

}  // namespace bellek::encoder
