#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace bellek::util {

// XXH3: the same on every machine and in every version, so it may be stored.
std::uint64_t hash(std::string_view bytes, std::uint64_t seed = 0);
// Sixteen hexadecimal digits.
std::string hex(std::uint64_t value);
// Lower-case hexadecimal.
std::string sha256(std::string_view bytes);

// The raw digests, as git stores them.
std::string sha1_bytes(std::string_view bytes);
std::string sha256_bytes(std::string_view bytes);

}  // namespace bellek::util
