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

// The one serialiser for caches and the model file. The bytes are meant for the machine that wrote them, and
// a SectionReader must ask for the same things in the same order. There are two ways to add something:
//
// - add() writes a section, which is an array of plain values. It follows its size in bytes (64 bits) and
//   starts at a multiple of 64, so that a mapped file is read in place with no parsing. Lists and
//   StringTable, below, are built from sections.
// - Calling the writer writes fields, with no padding: numbers, strings, vectors, and structs of those. A
//   struct lists its fields once for both directions, in its own namespace:
//
//     template <typename Archive>
//     void transfer(Archive& archive, Todo& todo) { archive(todo.id, todo.text); }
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

  template <typename... Fields>
  void operator()(const Fields&... fields) {
    (put(fields), ...);
  }

  std::string_view bytes() const { return m_bytes; }
  std::string take() { return std::move(m_bytes); }

 private:
  void add_bytes(std::string_view bytes);
  template <typename T>
  void put(const T& field) {
    if constexpr (std::is_scalar_v<T>) {
      m_bytes += bytes_of(std::span(&field, 1));
    } else if constexpr (std::is_convertible_v<T, std::string_view>) {
      put(std::uint64_t{field.size()});
      m_bytes += field;
    } else {
      transfer(*this, const_cast<T&>(field));  // a writer changes nothing
    }
  }
  template <typename T>
  void put(const std::vector<T>& items) {
    put(std::uint64_t{items.size()});
    for (const T& item : items) put(item);
  }

  std::string m_bytes;
};

// Reads what a SectionWriter wrote. The bytes must outlive the views that are returned.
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

  template <typename... Fields>
  void operator()(Fields&... fields) {
    (get(fields), ...);
  }

  bool ok() const { return m_ok; }
  bool has_more() const { return m_ok && m_offset < m_bytes.size(); }

 private:
  std::string_view take(size_t size);
  size_t take_count();
  template <typename T>
  void get(T& field) {
    if constexpr (std::is_scalar_v<T>) {
      take(sizeof field).copy(reinterpret_cast<char*>(&field), sizeof field);
    } else if constexpr (std::is_convertible_v<T, std::string_view>) {
      field = take(take_count());
    } else {
      transfer(*this, field);
    }
  }
  template <typename T>
  void get(std::vector<T>& items) {
    items.resize(take_count());
    for (T& item : items) get(item);
  }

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
