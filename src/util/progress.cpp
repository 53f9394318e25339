#include "util/progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

namespace bellek::util {

ProgressBar::ProgressBar() : m_on_terminal(isatty(STDERR_FILENO) != 0) {}

void ProgressBar::operator()(std::string_view label, std::uint64_t done, std::uint64_t total) {
  constexpr int width = 30;
  const int percent = total == 0 ? 100 : static_cast<int>(100 * std::min(done, total) / total);
  const int step = m_on_terminal ? percent : percent / 25;
  if (label == m_label && step == m_shown_step) return;
  if (m_label.empty() && std::chrono::steady_clock::now() - m_start < std::chrono::milliseconds(500)) return;
  m_label = label;
  m_shown_step = step;
  const std::string bar(static_cast<size_t>(percent * width / 100), '#');
  const std::string line = fmt::format("{} [{:<{}}] {:3}%", label, bar, width, percent);
  const bool stays = !m_on_terminal || percent == 100;
  std::fputs(fmt::format("{}{}{}", m_on_terminal ? "\r" : "", line, stays ? "\n" : "").c_str(), stderr);
}

}  // namespace bellek::util
