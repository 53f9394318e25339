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

 private:
  std::span<const std::uint32_t> m_ends;
  std::span<const T> m_items;
};

template <typename T>
class RowsBuilder {
 public:
  void add(std::span<const T> row) {
    m_items.insert(m_items.end(), row.begin(), row.end());
    m_ends.push_back(static_cast<std::uint32_t>(m_items.size()));
  }

  void write(util::SectionWriter& writer) const {
    writer.add(m_ends);
    writer.add(m_items);
  }

 private:
  std::vector<std::uint32_t> m_ends;
  std::vector<T> m_items;
};

template <typename T>
void write_rows(const std::vector<std::vector<T>>& rows, util::SectionWriter& writer) {
  RowsBuilder<T> builder;
  for (const auto& row : rows) builder.add(row);
  builder.write(writer);
}

}  // namespace bellek::map
