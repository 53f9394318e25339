#include "util/cache_file.hpp"

namespace bellek::util {

// cmake/digest.cmake links the real one into the program. Unit tests and tools use this one, so that an edit
// elsewhere does not make them link again.
__attribute__((weak)) const char* source_digest() {
  return "build-unknown";
}

}  // namespace bellek::util
