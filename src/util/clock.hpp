#pragma once

#include <cstdint>
#include <string>

namespace bellek::util {

// Seconds since 1970.
std::int64_t now();
// Nanoseconds since 1970.
std::int64_t now_ns();
// The processor time that this thread has used.
double thread_seconds();
// 2027-01-02T09:30:00Z
std::string iso_time(std::int64_t seconds);
// "just now", "5 minutes ago", "3 days ago".
std::string ago(std::int64_t seconds);

// By the local clock, in a format of strftime's.
std::string local_time(std::int64_t seconds, const char* format);
// 2027-01-02, by the local clock.
std::string today();

}  // namespace bellek::util
