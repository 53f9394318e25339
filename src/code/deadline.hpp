#pragma once

namespace bellek::code {

// A limit on the thread's own processor time, so that a busy machine skips no more files than an idle one.
class Deadline {
 public:
  Deadline();
  // It looks at the clock only now and then. Once true it stays so.
  bool has_passed();

 private:
  double m_seconds;
  unsigned m_checks = 0;
  bool m_has_passed = false;
};

}  // namespace bellek::code
