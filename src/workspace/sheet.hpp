#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace bellek {

using Lines = std::vector<std::string>;

// As they will be printed, so that their sizes can be trusted.
Lines lines_of(std::string_view text);

// Text that never outgrows its budget, made of whole lines.
class Sheet {
 public:
  explicit Sheet(size_t budget) : m_budget(budget) {}

  // As many of the first lines as fit in `share`, under their title if it has any. If the rest are
  // somewhere, a last line says so.
  void add(std::string_view title, const Lines& lines, size_t share = SIZE_MAX,
           std::string_view rest_is_in = "");

  size_t room() const { return m_budget - m_text.size(); }
  const std::string& text() const { return m_text; }

 private:
  size_t m_budget;
  std::string m_text;
};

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

}  // namespace bellek
