#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace bellek::util {

// How long work reports itself: `done` of `total` in the stage named `label`. Called by one thread
// at a time, and always callable; a stage ends with done == total.
using Progress = std::function<void(std::string_view label, std::uint64_t done, std::uint64_t total)>;

inline void no_progress(std::string_view /*label*/, std::uint64_t /*done*/, std::uint64_t /*total*/) {}

// A Progress that draws on standard error: a bar on a terminal, and elsewhere a line for each quarter.
// Work that ends within half a second draws nothing.
class ProgressBar {
 public:
  ProgressBar();
  void operator()(std::string_view label, std::uint64_t done, std::uint64_t total);

 private:
  bool m_on_terminal;
  std::chrono::steady_clock::time_point m_start = std::chrono::steady_clock::now();
  std::string m_label;
  int m_shown_step = -1;
};

}  // namespace bellek::util
