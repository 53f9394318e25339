// libFuzzer's entry. FUZZ_TARGET names the target, whose seeds are written into FUZZ_CORPUS; with neither, it
// lists the targets.
#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "fuzz/targets.hpp"
#include "util/atomic_file.hpp"
#include "util/environment.hpp"

namespace {

const bellek::fuzz::Target& chosen() {
  static const auto targets = bellek::fuzz::all_targets();
  static const auto target = std::ranges::find(targets, bellek::util::environment("FUZZ_TARGET").value_or(""),
                                               &bellek::fuzz::Target::name);
  if (target != targets.end()) return *target;
  for (const auto& each : targets) fmt::print("{}\n", each.name);
  std::exit(0);
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names
extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*arguments*/) {
  const bellek::fs::path corpus = bellek::util::environment("FUZZ_CORPUS").value_or(".");
  size_t number = 0;
  for (const auto& seed : chosen().seeds())
    std::ignore =
        bellek::util::write_file(corpus / fmt::format("seed-{}", number++), seed, {.durable = false});
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, size_t size) {
  chosen().run({reinterpret_cast<const char*>(bytes), size});
  return 0;
}
// NOLINTEND(readability-identifier-naming)
