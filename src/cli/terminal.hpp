#pragma once

#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>

#include "util/console.hpp"
#include "util/result.hpp"

namespace bellek::cli {

// Pages and their names may hold anything, so nothing reaches a stream unfiltered. On a terminal, and
// without NO_COLOR, levels, places and diffs are coloured. A reader that has left is no error.
Result<> print(util::Stream stream, std::string_view text);
// The same, never in colour.
Result<> print_plain(util::Stream stream, std::string_view text);

// While it lives, and once half a second has passed, a terminal shows a label and the time so far. It is for
// work that is usually instant and cannot tell how far it is.
class Ticker {
 public:
  explicit Ticker(std::string label);
  Ticker(const Ticker&) = delete;
  ~Ticker();

 private:
  void tick(const std::string& label);

  std::mutex m_mutex;
  std::condition_variable m_woken;
  bool m_is_over = false;
  std::thread m_thread;
};

}  // namespace bellek::cli
