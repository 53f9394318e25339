#include "workspace/sheet.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "util/text.hpp"

namespace bellek {
namespace {

constexpr std::string_view k_longest_ellipsis = "  … 1000000 more\n";

// A section as it is filled in. Room for its ellipsis is held until its last line is in.
struct Filled {
  bool add_line(size_t& used, size_t budget) {
    if (is_full || shown == section->count) return false;
    const std::string line = util::printable(section->line(shown)) + '\n';
    const size_t after = used + line.size() - (shown + 1 == section->count ? k_longest_ellipsis.size() : 0);
    is_full = after > budget;
    if (is_full) return false;
    used = after;
    text += line;
    ++shown;
    return true;
  }

  const Section* section;
  std::string text;
  size_t shown = 0;
  bool is_full = false;
};

}  // namespace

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

std::string fit(const std::vector<Section>& sections, size_t budget) {
  std::vector<Filled> filled;
  size_t used = 0;
  for (const Section& section : sections) {
    if (section.count == 0 && !section.is_shown_empty) continue;
    filled.push_back({&section, section.heading.empty() ? "" : util::printable(section.heading) + '\n'});
    used += filled.back().text.size() + (section.count > 0 ? k_longest_ellipsis.size() : 0);
  }
  for (bool grew = true; std::exchange(grew, false);) {
    for (Filled& each : filled) {
      for (size_t turn = 0; turn < each.section->share && each.add_line(used, budget); ++turn) grew = true;
    }
  }
  std::string text;
  for (const Filled& each : filled) {
    text += each.text;
    if (each.shown < each.section->count)
      text += fmt::format("  … {} more\n", each.section->count - each.shown);
  }
  if (text.size() > budget) text.resize(util::head(text, budget).rfind('\n') + 1);
  return text;
}

}  // namespace bellek
