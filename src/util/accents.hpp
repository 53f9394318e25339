#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace bellek::util {

// In Unicode's composed form (NFC), for comparing: macOS may spell `ş` as `s` and a cedilla. What is not
// UTF-8 stays as it is.
std::string composed(std::string_view text);

// The text, and its composed and decomposed forms where they differ: the names that a file may have.
std::vector<std::string> accent_forms(std::string_view text);

// In lower case, with no accents, and i for ı.
std::string folded(std::string_view text);

}  // namespace bellek::util
