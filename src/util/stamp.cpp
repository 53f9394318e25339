#include "util/stamp.hpp"

#include <array>
#include <chrono>

#include "util/hash.hpp"
#include "util/sections.hpp"

#ifdef __APPLE__
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

namespace bellek::util {
namespace {

constexpr std::int64_t k_second = 1'000'000'000;

std::int64_t nanoseconds(const timespec& time) {
  return time.tv_sec * k_second + time.tv_nsec;
}

}  // namespace

std::int64_t now_ns() {
  return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
}

std::int64_t changed_ns(const struct stat& info) {
  return nanoseconds(info.st_ctim);
}

std::uint64_t stamp_of(const struct stat& info, std::int64_t now) {
  // File times advance in ticks: a few milliseconds, or whole seconds on some file systems.
  const std::int64_t tick = info.st_ctim.tv_nsec == 0 ? 2 * k_second : k_second / 50;
  if (std::abs(now - changed_ns(info)) < tick) return 0;
  const std::array<std::int64_t, 4> values{static_cast<std::int64_t>(info.st_ino), info.st_size,
                                           nanoseconds(info.st_mtim), changed_ns(info)};
  return hash(bytes_of(std::span<const std::int64_t>(values))) | 1U;
}

}  // namespace bellek::util
