#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "util/result.hpp"

// The standard streams of this process, and progress reports that are drawn on them.
namespace bellek::util {

// The values are the streams' descriptors.
enum class Stream : std::uint8_t { input, output, errors };

bool is_terminal(Stream stream);
// Whether the process has a controlling terminal, wherever its streams lead.
bool has_controlling_terminal();
// Whether standard input is a terminal or another device, such as /dev/null.
bool input_is_device();
// Whether standard input has bytes, or has ended, within `patience`. A negative patience has no limit.
bool wait_for_input(std::chrono::milliseconds patience);
// Reads standard input to its end. `name` is for messages.
Result<std::string> read_input(std::string_view name);
// Reads what standard input holds at the moment, which may be nothing. No value means that it has ended.
std::optional<std::string> read_some_input();

// Fault::missing if the reader has closed the pipe. `name` is for messages.
Result<> write_to(Stream stream, std::string_view name, std::string_view bytes);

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
