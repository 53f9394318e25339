#include "util/clock.hpp"

#include <array>
#include <ctime>

#include "util/text.hpp"

namespace bellek::util {

std::int64_t now() {
  return std::time(nullptr);
}

std::string iso_time(std::int64_t seconds) {
  const std::time_t time = seconds;
  std::tm parts{};
  gmtime_r(&time, &parts);
  std::array<char, 64> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%Y-%m-%dT%H:%M:%SZ", &parts)};
}

std::string ago(std::int64_t seconds) {
  const std::int64_t minutes = (now() - seconds) / 60;
  if (minutes < 1) return "just now";
  if (minutes < 60) return counted(static_cast<size_t>(minutes), "minute") + " ago";
  const auto hours = static_cast<size_t>(minutes / 60);
  return (hours < 48 ? counted(hours, "hour") : counted(hours / 24, "day")) + " ago";
}

}  // namespace bellek::util
