#pragma once

namespace bellek::code {

// For parsing a file, and again for reading it. The largest file allowed takes about a fifth of a second.
inline constexpr double k_seconds_allowed = 2;

// A limit on the thread's own processor time, so that a busy machine skips no more files than an idle one.
class Deadline {
 public:
  explicit Deadline(double seconds);
  // It looks at the clock only now and then. Once true it stays so.
  bool has_passed();

 private:
  double m_seconds;
  unsigned m_checks = 0;
  bool m_has_passed = false;
};

}  // namespace bellek::code
