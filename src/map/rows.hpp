#pragma once

#include <span>
#include <vector>

#include "util/sections.hpp"

namespace bellek::map {

// A list for each of several things, read in place from two sections.
template <typename T>
class Rows {
 public:
  Rows() = default;
  explicit Rows(util::SectionReader& reader)
      : m_ends(reader.next<std::uint32_t>()), m_items(reader.next<T>()) {}

  std::span<const T> operator[](size_t row) const {
    const std::uint32_t start = row == 0 ? 0 : m_ends[row - 1];
    return m_items.subspan(start, m_ends[row] - start);
  }

  static void write(const std::vector<std::vector<T>>& rows, util::SectionWriter& writer) {
    std::vector<std::uint32_t> ends;
    std::vector<T> items;
    for (const auto& row : rows) {
      items.insert(items.end(), row.begin(), row.end());
      ends.push_back(static_cast<std::uint32_t>(items.size()));
    }
    writer.add(ends);
    writer.add(items);
  }

 private:
  std::span<const std::uint32_t> m_ends;
  std::span<const T> m_items;
};

}  // namespace bellek::map
