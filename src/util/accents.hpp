#pragma once

#include <string>
#include <string_view>

namespace bellek::util {

// In Unicode's composed form (NFC), for comparing: macOS may spell `ş` as `s` and a cedilla. What is not
// UTF-8 stays as it is.
std::string composed(std::string_view text);

}  // namespace bellek::util
