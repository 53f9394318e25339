#include <gtest/gtest.h>

#include <random>

#include "fuzz/targets.hpp"

namespace bellek::fuzz {
namespace {

constexpr size_t k_rounds = 1500;

// Overwrites a byte, or cuts, repeats or borrows a stretch.
void mutate(std::string& bytes, const std::string& other, std::mt19937& random) {
  const size_t at = random() % (bytes.size() + 1);
  const size_t size = 1 + random() % (random() % 4 == 0 ? 200 : 8);
  switch (random() % 4) {
    case 0:
      bytes.replace(at, 1, 1, static_cast<char>(random()));
      break;
    case 1:
      bytes.erase(at, size);
      break;
    case 2:
      bytes.insert(random() % (bytes.size() + 1), bytes.substr(at, size));
      break;
    default:
      bytes.insert(at, other.substr(random() % (other.size() + 1), size));
  }
}

class Fuzz : public testing::TestWithParam<size_t> {};

// The quick form of `./dev stress fuzz`, which needs no sanitiser.
TEST_P(Fuzz, HoldsForMutatedSeeds) {
  const Target target = all_targets().at(GetParam());
  const auto seeds = target.seeds();
  ASSERT_FALSE(seeds.empty());
  std::mt19937 random(8);
  for (size_t round = 0; round < k_rounds; ++round) {
    std::string bytes = seeds[round % seeds.size()];
    for (size_t count = round < seeds.size() ? 0 : 1 + random() % 4; count > 0; --count)
      mutate(bytes, seeds[random() % seeds.size()], random);
    ASSERT_NO_THROW(target.run(bytes)) << testing::PrintToString(bytes);
  }
}

INSTANTIATE_TEST_SUITE_P(Parsers, Fuzz, testing::Range(size_t{0}, all_targets().size()),
                         [](const auto& each) { return std::string(all_targets().at(each.param).name); });

}  // namespace
}  // namespace bellek::fuzz
