#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

// Saves plain structs in a cache of this machine's. A struct lists its fields once, for both
// directions: `template <typename Archive> void transfer(Archive& archive, Thing& thing)`, in this namespace.
namespace bellek::conversations {

class Packer {
 public:
  template <typename... Fields>
  void operator()(Fields&... fields) {
    (put(fields), ...);
  }
  std::string take() { return std::move(m_bytes); }

 private:
  void put(std::string& text) {
    std::uint64_t size = text.size();
    put(size);
    m_bytes += text;
  }
  template <typename T>
  void put(std::vector<T>& items) {
    std::uint64_t size = items.size();
    put(size);
    for (T& item : items) put(item);
  }
  template <typename T>
  void put(T& value) {
    if constexpr (std::is_scalar_v<T>) {
      m_bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else {
      transfer(*this, value);
    }
  }

  std::string m_bytes;
};

// Input that is cut off reads as empty from there on, and ok() turns false.
class Unpacker {
 public:
  explicit Unpacker(std::string_view bytes) : m_bytes(bytes) {}

  template <typename... Fields>
  void operator()(Fields&... fields) {
    (get(fields), ...);
  }
  bool ok() const { return m_ok; }

 private:
  std::string_view take(size_t size) {
    m_ok = m_ok && size <= m_bytes.size();
    const std::string_view taken = m_bytes.substr(0, m_ok ? size : 0);
    m_bytes.remove_prefix(taken.size());
    return taken;
  }
  size_t count() {
    std::uint64_t size = 0;
    get(size);
    m_ok = m_ok && size <= m_bytes.size();
    return m_ok ? size : 0;
  }
  void get(std::string& text) { text = take(count()); }
  template <typename T>
  void get(std::vector<T>& items) {
    items.resize(count());
    for (T& item : items) get(item);
  }
  template <typename T>
  void get(T& value) {
    if constexpr (std::is_scalar_v<T>) {
      take(sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value);
    } else {
      transfer(*this, value);
    }
  }

  std::string_view m_bytes;
  bool m_ok = true;
};

}  // namespace bellek::conversations
