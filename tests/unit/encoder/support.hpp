#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <numeric>
#include <random>

#include "encoder/encoder.hpp"
#include "encoder/install.hpp"
#include "support/scratch.hpp"
#include "util/environment.hpp"

namespace bellek::encoder {

using test::must;

// Sets an environment variable for as long as it lives.
class Variable {
 public:
  Variable(const char* name, const std::string& value) : m_name(name), m_before(util::environment(name)) {
    setenv(name, value.c_str(), 1);
  }
  ~Variable() { setenv(m_name, m_before.value_or("").c_str(), 1); }
  Variable(const Variable&) = delete;
  Variable& operator=(const Variable&) = delete;

 private:
  const char* m_name;
  std::optional<std::string> m_before;
};

// A published model, which the first test to need it downloads into the user's cache.
inline Model installed(std::string_view name) {
  Model model = must(choose_model(name));
  must(install(model, util::no_progress));
  return model;
}

inline double dot(const Vector& a, const Vector& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

inline std::string random_bytes(std::mt19937& random, size_t size) {
  std::string bytes(size, '\0');
  for (char& byte : bytes) byte = static_cast<char>(random());
  return bytes;
}

inline std::string repeated(std::string_view text, size_t count) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

// Inverts the bits of `mask` in one byte of a file.
inline void flip(const fs::path& path, size_t offset, unsigned mask = 0xFF) {
  std::fstream file(path, std::ios::in | std::ios::out | std::ios::binary);
  const auto byte = static_cast<unsigned>(file.seekg(static_cast<std::streamoff>(offset)).get());
  file.seekp(static_cast<std::streamoff>(offset)).put(static_cast<char>(byte ^ mask));
}

}  // namespace bellek::encoder
