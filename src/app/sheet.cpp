#include "app/sheet.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "util/text.hpp"

namespace bellek::app {

Lines lines_of(std::string_view text) {
  const std::string shown = util::printable(text);
  const auto lines = util::lines(shown);
  return {lines.begin(), lines.end()};
}

void Sheet::add(std::string_view title, const Lines& lines, size_t share, std::string_view rest_is_in) {
  const size_t limit = std::min(share, room());
  std::string part = title.empty() ? "" : fmt::format("{}\n", title);
  const auto note = [&](size_t taken) {
    const size_t left = lines.size() - taken;
    if (left == 0 || rest_is_in.empty()) return std::string();
    return fmt::format("(cut for room; the rest is in {}: {})\n", rest_is_in,
                       util::counted(left, "more line"));
  };
  const size_t whole =
      std::accumulate(lines.begin(), lines.end(), part.size(),
                      [](size_t sum, const std::string& line) { return sum + line.size() + 1; });
  size_t taken = 0;
  for (const auto& line : lines) {
    if (whole > limit && part.size() + line.size() + 1 + note(taken + 1).size() > limit) break;
    part.append(line) += '\n';
    ++taken;
  }
  part = (taken > 0 ? part : "") + note(taken);
  if (part.size() <= room()) m_text += part;
}

}  // namespace bellek::app
