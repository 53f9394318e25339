#pragma once

#include <sys/stat.h>

#include <cstdint>

namespace bellek::util {

// Nanoseconds since 1970.
std::int64_t now_ns();
// When a file or its attributes last changed.
std::int64_t changed_ns(const struct stat& info);

// Changes whenever the file does. It is 0 for a file so new that a further edit could leave its times
// as they are; only its contents can then tell. `now` is from before the stat.
std::uint64_t stamp_of(const struct stat& info, std::int64_t now);

}  // namespace bellek::util
