#include "util/spelling.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include "util/text.hpp"

namespace bellek::util {

size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<size_t> above = row;
  std::vector<size_t> two_above = row;
  for (size_t i = 1; i <= a.size(); ++i) {
    two_above.swap(above);
    above.swap(row);
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        row[j] = std::min(row[j], two_above[j - 2] + 1);
    }
  }
  return row.back();
}

std::string_view nearest(std::string_view typed, std::span<const std::string_view> known) {
  constexpr size_t counted_bytes = 100;
  const std::string wanted = ascii_lower(typed.substr(0, counted_bytes));
  const auto cost = [&](std::string_view word) {
    const std::string lower = ascii_lower(word.substr(0, counted_bytes));
    const size_t distance = edit_distance(wanted, lower);
    const bool is_part = wanted.size() > 2 && (lower.starts_with(wanted) || lower.ends_with(wanted));
    return std::pair(is_part ? std::min<size_t>(distance, 2) : distance, distance);
  };
  const auto best = std::ranges::min_element(known, {}, cost);
  return best == known.end() ? std::string_view() : *best;
}

}  // namespace bellek::util
