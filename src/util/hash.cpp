#include "util/hash.hpp"

#include <fmt/format.h>
#include <sha2.h>
#include <xxhash.h>

#include <array>

namespace bellek::util {

std::uint64_t hash(std::string_view bytes, std::uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

std::string hex(std::uint64_t value) {
  return fmt::format("{:016x}", value);
}

std::string sha256(std::string_view bytes) {
  std::array<char, SHA256_DIGEST_STRING_LENGTH> digest{};
  return SHA256Data(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size(), digest.data());
}

}  // namespace bellek::util
