#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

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

// A list for each of several things, read in place from two sections.
template <typename T>
class Lists {
 public:
  Lists() = default;
  explicit Lists(SectionReader& reader) : m_ends(reader.next<std::uint32_t>()), m_items(reader.next<T>()) {}

  std::span<const T> operator[](size_t list) const {
    const std::uint32_t start = list == 0 ? 0 : m_ends[list - 1];
    return m_items.subspan(start, m_ends[list] - start);
  }

 private:
  std::span<const std::uint32_t> m_ends;
  std::span<const T> m_items;
};

template <typename T>
class ListsBuilder {
 public:
  void add(std::span<const T> list) {
    m_items.insert(m_items.end(), list.begin(), list.end());
    m_ends.push_back(static_cast<std::uint32_t>(m_items.size()));
  }

  void write(SectionWriter& writer) const {
    writer.add(m_ends);
    writer.add(m_items);
  }

 private:
  std::vector<std::uint32_t> m_ends;
  std::vector<T> m_items;
};

template <typename T>
void write_lists(const std::vector<std::vector<T>>& lists, SectionWriter& writer) {
  ListsBuilder<T> builder;
  for (const auto& list : lists) builder.add(list);
  builder.write(writer);
}

// Distinct strings, numbered from 0, with a hash table to find them. It is a view of three
// sections (text, end offsets, slots), so opening one costs nothing. Damaged sections give wrong
// answers but no read out of bounds.
class StringTable {
 public:
  StringTable() = default;
  explicit StringTable(SectionReader& reader);

  std::uint32_t size() const { return static_cast<std::uint32_t>(m_ends.size()); }
  std::string_view operator[](std::uint32_t id) const;
  std::optional<std::uint32_t> find(std::string_view text) const;

 private:
  friend class StringTableBuilder;
  // The slot that holds `text`, or the free one where it belongs; the slot count if neither exists.
  size_t probe(std::string_view text) const;

  std::string_view m_text;
  std::span<const std::uint32_t> m_ends;
  std::span<const std::uint32_t> m_slots;  // id + 1, or 0 if free; a power of two of them
};

class StringTableBuilder {
 public:
  // The string's id: the next number if it is new.
  std::uint32_t add(std::string_view text);
  // As add(), but says whether it was new.
  bool insert(std::string_view text);
  std::uint32_t size() const { return static_cast<std::uint32_t>(m_ends.size()); }
  // Valid until the next add().
  StringTable view() const;
  void write(SectionWriter& writer) const;

 private:
  void grow();

  std::string m_text;
  std::vector<std::uint32_t> m_ends;
  std::vector<std::uint32_t> m_slots;
};

}  // namespace bellek::util
