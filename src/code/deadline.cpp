#include "code/deadline.hpp"

#include <ctime>

namespace bellek::code {
namespace {

double thread_seconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) / 1e9;
}

}  // namespace

Deadline::Deadline(double seconds) : m_seconds(thread_seconds() + seconds) {}

bool Deadline::has_passed() {
  if (!m_has_passed && ++m_checks % 16 == 0) m_has_passed = thread_seconds() > m_seconds;
  return m_has_passed;
}

}  // namespace bellek::code
