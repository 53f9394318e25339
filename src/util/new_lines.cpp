#include "util/new_lines.hpp"

#include <algorithm>
#include <set>

#include "util/text.hpp"

namespace bellek::util {

std::vector<std::string> new_lines(std::string_view before, std::string_view after) {
  constexpr size_t shortest = 6;
  constexpr size_t most = 20;
  std::set<std::string_view> old;
  for (const auto line : lines(before)) old.insert(trim(line));
  std::vector<std::string> added;
  for (const auto line : lines(after)) {
    if (added.size() < most && trim(line).size() >= shortest && !old.contains(trim(line)))
      added.emplace_back(trim(line));
  }
  return added;
}

bool contains_any(std::string_view text, const std::vector<std::string>& parts) {
  return std::ranges::any_of(parts, [&](const std::string& part) { return contains(text, part); });
}

}  // namespace bellek::util
