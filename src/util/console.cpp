#include "util/console.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>

#include "util/files.hpp"

namespace bellek::util {

bool is_terminal(Stream stream) {
  return isatty(static_cast<int>(stream)) != 0;
}

bool has_controlling_terminal() {
  return File::open("/dev/tty", O_RDONLY | O_NONBLOCK).has_value();
}

bool input_is_device() {
  struct stat info{};
  return fstat(STDIN_FILENO, &info) != 0 || S_ISCHR(info.st_mode);
}

bool wait_for_input(std::chrono::milliseconds patience) {
  pollfd input{STDIN_FILENO, POLLIN, 0};
  int ready = 0;
  while ((ready = poll(&input, 1, static_cast<int>(patience.count()))) < 0 && errno == EINTR) continue;
  return ready != 0;
}

Result<std::string> read_input(std::string_view name) {
  return read_all(STDIN_FILENO, name);
}

std::optional<std::string> read_some_input() {
  std::array<char, 16384> bytes{};
  const ssize_t count = read(STDIN_FILENO, bytes.data(), bytes.size());
  if (count > 0) return std::string(bytes.data(), static_cast<size_t>(count));
  if (count < 0 && (errno == EINTR || errno == EAGAIN)) return "";
  return std::nullopt;
}

Result<> write_to(Stream stream, std::string_view name, std::string_view bytes) {
  auto written = write_all(static_cast<int>(stream), name, bytes);
  if (!written && errno == EPIPE) written.error().fault = Fault::missing;
  return written;
}

ProgressBar::ProgressBar() : m_on_terminal(is_terminal(Stream::errors)) {}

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
