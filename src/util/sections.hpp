#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

namespace bellek::util {

template <typename T>
std::string_view bytes_of(std::span<const T> items) {
  static_assert(std::is_trivially_copyable_v<T>);
  return {reinterpret_cast<const char*>(items.data()), items.size_bytes()};
}

// Lays arrays of plain values end to end, so that a mapped file is read in place with no parsing.
// Each array follows its size in bytes (64 bits) and starts at a multiple of 64.
class SectionWriter {
 public:
  template <typename Range>
  void add(const Range& items) {
    add_bytes(bytes_of(std::span<const typename Range::value_type>(items)));
  }
  template <typename T>
  void add_value(const T& value) {
    add_bytes(bytes_of(std::span<const T>(&value, 1)));
  }

  std::string_view bytes() const { return m_bytes; }
  std::string take() { return std::move(m_bytes); }

 private:
  void add_bytes(std::string_view bytes);

  std::string m_bytes;
};

// Reads sections in the order that they were added. The bytes must outlive what is returned.
// Past the end of cut-off input everything comes back empty and ok() turns false.
class SectionReader {
 public:
  explicit SectionReader(std::string_view bytes) : m_bytes(bytes) {}

  std::string_view next_text();
  template <typename T>
  std::span<const T> next() {
    const std::string_view bytes = next_text();
    return {reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)};
  }
  template <typename T>
  T next_value() {
    const auto items = next<T>();
    m_ok = m_ok && items.size() == 1;
    return m_ok ? items.front() : T{};
  }

  bool ok() const { return m_ok; }

 private:
  std::string_view m_bytes;
  size_t m_offset = 0;
  bool m_ok = true;
};

}  // namespace bellek::util
