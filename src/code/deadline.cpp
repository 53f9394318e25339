#include "code/deadline.hpp"

#include <ctime>

namespace bellek::code {
namespace {

// For parsing, and again for reading. The largest file allowed takes about a fifth of a second.
constexpr double k_seconds_allowed = 2;

double thread_seconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) / 1e9;
}

}  // namespace

Deadline::Deadline() : m_seconds(thread_seconds() + k_seconds_allowed) {}

bool Deadline::has_passed() {
  if (!m_has_passed && ++m_checks % 16 == 0) m_has_passed = thread_seconds() > m_seconds;
  return m_has_passed;
}

}  // namespace bellek::code
