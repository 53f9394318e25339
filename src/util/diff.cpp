#include "util/diff.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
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

// A last line differs from the same words with a line end.
std::vector<std::string_view> lines_with_ends(std::string_view text) {
  std::vector<std::string_view> rows;
  for (; !text.empty(); text.remove_prefix(rows.back().size()))
    rows.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
  return rows;
}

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

std::string unified_diff(std::string_view before, std::string_view after,
                         const std::function<std::string(std::string_view)>& shown) {
  const auto steps = steps_between(lines_with_ends(before), lines_with_ends(after));
  const std::string old_text = shown ? shown(before) : std::string(before);
  const std::string new_text = shown ? shown(after) : std::string(after);
  auto old_rows = lines(old_text);
  auto new_rows = lines(new_text);
  old_rows.resize(steps.size());
  new_rows.resize(steps.size());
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
    if (const auto [mark, line] = steps[at]; at < hunk_end) {
      diff += fmt::format("{}{}\n", mark, mark == '+' ? new_rows[new_lines] : old_rows[old_lines]);
      if (!line.ends_with('\n')) diff += "\\ No newline at end of file\n";
    }
    old_lines += steps[at].mark != '+' ? 1 : 0;
    new_lines += steps[at].mark != '-' ? 1 : 0;
  }
  return diff;
}

std::vector<std::optional<size_t>> line_origins(Lines before, Lines after) {
  std::vector<std::optional<size_t>> origins;
  std::multimap<std::string_view, size_t> removed;
  size_t old_line = 0;
  for (const auto [mark, line] : steps_between(before, after)) {
    if (mark == '-') removed.emplace(line, old_line);
    if (mark != '-') origins.push_back(mark == ' ' ? std::optional(old_line) : std::nullopt);
    old_line += mark != '+' ? 1 : 0;
  }
  for (size_t at = 0; at < after.size(); ++at) {
    const auto moved = removed.lower_bound(after[at]);
    if (origins[at] || moved == removed.end() || moved->first != after[at]) continue;
    origins[at] = moved->second;
    removed.erase(moved);
  }
  return origins;
}

std::string with_own_line_ends(std::string_view original, std::string_view text) {
  if (!contains(original, "\r\n")) return std::string(text);
  const auto old_rows = lines_with_ends(original);
  const auto origins = line_origins(lines(original), lines(text));
  std::string result;
  for (size_t at = 0; const auto row : lines_with_ends(text)) {
    const auto origin = origins[at++];
    const bool keeps_end = origin && old_rows[*origin].ends_with('\n') && row.ends_with('\n');
    result += keeps_end ? std::string(old_rows[*origin]) : replace_all(row, "\n", "\r\n");
  }
  return result;
}

}  // namespace bellek::util
