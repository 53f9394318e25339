#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "util/sections.hpp"

namespace bellek::util {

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
