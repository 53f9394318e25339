#include "util/clock.hpp"

#include <array>
#include <chrono>
#include <ctime>

#include "util/text.hpp"

namespace bellek::util {
namespace {

std::string format_time(std::int64_t seconds, const char* format,
                        std::tm* (*split)(const std::time_t*, std::tm*)) {
  const std::time_t time = seconds;
  std::tm parts{};
  split(&time, &parts);
  std::array<char, 64> text{};
  return {text.data(), std::strftime(text.data(), text.size(), format, &parts)};
}

}  // namespace

std::int64_t now() {
  return std::time(nullptr);
}

std::int64_t now_ns() {
  return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
}

double thread_seconds() {
  timespec used{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
  return static_cast<double>(used.tv_sec) + static_cast<double>(used.tv_nsec) / 1e9;
}

std::string iso_time(std::int64_t seconds) {
  return format_time(seconds, "%FT%TZ", gmtime_r);
}

std::string local_time(std::int64_t seconds, const char* format) {
  return format_time(seconds, format, localtime_r);
}

std::string today() {
  return local_time(now(), "%F");
}

std::string ago(std::int64_t seconds) {
  const std::int64_t minutes = (now() - seconds) / 60;
  if (minutes < 1) return "just now";
  if (minutes < 60) return counted(static_cast<size_t>(minutes), "minute") + " ago";
  const auto hours = static_cast<size_t>(minutes / 60);
  return (hours < 48 ? counted(hours, "hour") : counted(hours / 24, "day")) + " ago";
}

}  // namespace bellek::util
