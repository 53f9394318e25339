#pragma once

#include <fmt/format.h>

#include <functional>
#include <string>
#include <vector>

namespace bellek::app {

// A heading and its lines, which are made only if there is room for them.
struct Section {
  std::string heading;
  size_t count = 0;
  std::function<std::string(size_t)> line;
  size_t share = 1;  // its lines for each of another section's
  bool is_shown_empty = false;
};

template <typename Item, typename Line>
Section section_of(std::string_view title, const std::vector<Item>& items, Line line, size_t share = 1) {
  return {fmt::format("{} ({}):", title, items.size()), items.size(),
          [&items, line](size_t at) { return "  " + line(items[at]); }, share};
}

// All headings and as many lines as the budget holds, taken from the sections in turn.
std::string fit(const std::vector<Section>& sections, size_t budget);

}  // namespace bellek::app
