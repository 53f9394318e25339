#include "app/code_map/sections.hpp"

#include <utility>

#include "util/text.hpp"

namespace bellek::app {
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

}  // namespace bellek::app
