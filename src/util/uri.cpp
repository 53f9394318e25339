#include "util/uri.hpp"

#include <charconv>

namespace bellek::util {

std::string percent_decoded(std::string_view target) {
  std::string path;
  for (size_t at = 0; at < target.size(); ++at) {
    unsigned byte = 0;
    const char* digits = target.data() + at + 1;
    const bool escaped = target[at] == '%' && at + 2 < target.size() &&
                         std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    path += escaped ? static_cast<char>(byte) : target[at];
    at += escaped ? 2 : 0;
  }
  return path;
}

}  // namespace bellek::util
