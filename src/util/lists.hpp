#pragma once

#include <span>
#include <vector>

#include "util/sections.hpp"

namespace bellek::util {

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

}  // namespace bellek::util
