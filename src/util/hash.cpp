#include "util/hash.hpp"

#include <fmt/format.h>
#include <sha1.h>
#include <sha2.h>
#include <xxhash.h>

#include <array>

namespace bellek::util {
namespace {

template <typename Context, typename Update, typename Final>
std::string digest(std::string_view bytes, size_t size, void (*start)(Context*), Update update,
                   Final finish) {
  Context context;
  std::string result(size, '\0');
  start(&context);
  update(&context, reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
  finish(reinterpret_cast<std::uint8_t*>(result.data()), &context);
  return result;
}

}  // namespace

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

std::string sha1_bytes(std::string_view bytes) {
  return digest(bytes, SHA1_DIGEST_LENGTH, SHA1Init, SHA1Update, SHA1Final);
}

std::string sha256_bytes(std::string_view bytes) {
  return digest(bytes, SHA256_DIGEST_LENGTH, SHA256Init, SHA256Update, SHA256Final);
}

}  // namespace bellek::util
