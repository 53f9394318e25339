#include "util/diff.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <vector>

#include "util/text.hpp"

namespace bellek::util {
namespace {

constexpr size_t k_context = 3;
// Past this the table is too large, and the changed part is shown as removed and added whole.
constexpr size_t k_cell_limit = 4'000'000;

using Lines = std::span<const std::string_view>;

struct Step {
  char mark;  // ' ', '-' or '+'
  std::string_view line;
};

void add_all(std::vector<Step>& steps, char mark, Lines rows) {
  for (const auto row : rows) steps.push_back({mark, row});
}

// By the longest common subsequence.
void align(std::vector<Step>& steps, Lines old, Lines now) {
  size_t i = 0;
  size_t j = 0;
  if (old.size() * now.size() <= k_cell_limit) {
    std::vector common(old.size() + 1, std::vector<int>(now.size() + 1));
    for (size_t a = old.size(); a-- > 0;) {
      for (size_t b = now.size(); b-- > 0;) {
        common[a][b] =
            old[a] == now[b] ? common[a + 1][b + 1] + 1 : std::max(common[a + 1][b], common[a][b + 1]);
      }
    }
    while (i < old.size() && j < now.size()) {
      if (old[i] == now[j]) {
        steps.push_back({' ', old[i++]});
        ++j;
      } else {
        steps.push_back(common[i + 1][j] >= common[i][j + 1] ? Step{'-', old[i++]} : Step{'+', now[j++]});
      }
    }
  }
  add_all(steps, '-', old.subspan(i));
  add_all(steps, '+', now.subspan(j));
}

std::vector<Step> steps_between(Lines old, Lines now) {
  const auto head = static_cast<size_t>(std::ranges::mismatch(old, now).in1 - old.begin());
  size_t tail = 0;
  while (head + tail < std::min(old.size(), now.size()) &&
         old[old.size() - 1 - tail] == now[now.size() - 1 - tail])
    ++tail;
  std::vector<Step> steps;
  add_all(steps, ' ', old.first(head));
  align(steps, old.subspan(head, old.size() - head - tail), now.subspan(head, now.size() - head - tail));
  add_all(steps, ' ', old.last(tail));
  return steps;
}

// The `start,count` of one side of a hunk; `other` marks the lines that this side lacks.
std::string range_of(size_t lines_before, std::span<const Step> hunk, char other) {
  const auto count = hunk.size() - static_cast<size_t>(std::ranges::count(hunk, other, &Step::mark));
  return fmt::format("{},{}", lines_before + (count > 0 ? 1 : 0), count);
}

}  // namespace

std::string unified_diff(std::string_view before, std::string_view after) {
  const auto steps = steps_between(lines(before), lines(after));
  const auto is_shown = [&](size_t at) {
    const auto first = steps.begin() + static_cast<std::ptrdiff_t>(at - std::min(at, k_context));
    const auto last = steps.begin() + static_cast<std::ptrdiff_t>(std::min(steps.size(), at + k_context + 1));
    return std::any_of(first, last, [](const Step& step) { return step.mark != ' '; });
  };
  std::string diff;
  size_t old_lines = 0;
  size_t new_lines = 0;
  for (size_t at = 0, hunk_end = 0; at < steps.size(); ++at) {
    if (at >= hunk_end && is_shown(at)) {
      for (hunk_end = at; hunk_end < steps.size() && is_shown(hunk_end);) ++hunk_end;
      const auto hunk = std::span(steps).subspan(at, hunk_end - at);
      diff += fmt::format("@@ -{} +{} @@\n", range_of(old_lines, hunk, '+'), range_of(new_lines, hunk, '-'));
    }
    if (at < hunk_end) diff += fmt::format("{}{}\n", steps[at].mark, steps[at].line);
    old_lines += steps[at].mark != '+' ? 1 : 0;
    new_lines += steps[at].mark != '-' ? 1 : 0;
  }
  return diff;
}

}  // namespace bellek::util
