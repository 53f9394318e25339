#include "encoder/team.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <thread>
#include <vector>

namespace bellek::encoder {
namespace {

TEST(Team, RunsEachPartOnceAndStepsInOrder) {
  constexpr size_t steps = 200;
  constexpr size_t parts = 4;
  for (const unsigned threads : {1, 2, 7}) {
    std::vector<std::atomic<int>> runs(steps * parts);
    std::atomic<size_t> done = 0;
    run_steps(steps, parts, threads, [&](unsigned worker, size_t step, size_t part) {
      EXPECT_LT(worker, threads);
      EXPECT_EQ(done / parts, step);
      // Long enough for the others to stop spinning and sleep.
      if ((step + part) % 37 == 0) std::this_thread::sleep_for(std::chrono::milliseconds(1));
      ++runs[step * parts + part];
      ++done;
    });
    for (const auto& count : runs) EXPECT_EQ(count, 1);
  }
}

TEST(Team, OthersTakeOverTheShareOfASlowThread) {
  std::atomic<int> done = 0;
  run_steps(1, 4, 2, [&](unsigned /*worker*/, size_t /*step*/, size_t part) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(10);
    while (part == 0 && done < 3 && std::chrono::steady_clock::now() < deadline) std::this_thread::yield();
    EXPECT_TRUE(part != 0 || done == 3);
    ++done;
  });
}

}  // namespace
}  // namespace bellek::encoder
