#include "report/layout.hpp"

#include <algorithm>
#include <functional>
#include <utility>

namespace bellek::report {
namespace {

using Rows = std::vector<std::vector<size_t>>;

constexpr size_t k_main_links_out = 2;
constexpr int k_sweeps = 12;

bool reaches(size_t nodes, const std::vector<Link>& links, size_t from, size_t to) {
  std::vector<bool> seen(nodes);
  std::vector<size_t> open{from};
  while (!open.empty() && !seen[to]) {
    const size_t node = open.back();
    open.pop_back();
    for (const Link& link : links) {
      if (!link.is_main || link.from != node || seen[link.to]) continue;
      seen[link.to] = true;
      open.push_back(link.to);
    }
  }
  return seen[to];
}

// The main links, less the lightest of each cycle.
std::vector<Link> without_cycles(size_t nodes, std::vector<Link> links) {
  std::ranges::stable_sort(links, std::greater(), &Link::weight);
  std::vector<Link> kept;
  for (const Link& link : links) {
    if (link.is_main && !reaches(nodes, kept, link.to, link.from)) kept.push_back(link);
  }
  return kept;
}

// For each node, the longest way down from it.
std::vector<size_t> heights(size_t nodes, const std::vector<Link>& links) {
  std::vector<size_t> height(nodes);
  for (size_t round = 0; round < nodes; ++round) {
    for (const Link& link : links) height[link.from] = std::max(height[link.from], height[link.to] + 1);
  }
  return height;
}

// From the bottom up, each node goes into the lowest row with room that is above all that it links to.
Rows fill_rows(const std::vector<size_t>& order, size_t nodes, const std::vector<Link>& links,
               size_t columns) {
  Rows rows;
  std::vector<size_t> row_of(nodes);
  for (const size_t node : order) {
    size_t row = 0;
    for (const Link& link : links) {
      if (link.from == node) row = std::max(row, row_of[link.to] + 1);
    }
    while (row < rows.size() && rows[row].size() >= columns) ++row;
    rows.resize(std::max(rows.size(), row + 1));
    rows[row].push_back(node);
    row_of[node] = row;
  }
  std::ranges::reverse(rows);
  return rows;
}

// Orders each row by the mean place of each node's neighbours, which untangles most links.
void untangle(Rows& rows, size_t nodes, const std::vector<Link>& links) {
  std::vector<double> place(nodes);
  const auto settle = [&](const std::vector<size_t>& row) {
    for (size_t at = 0; at < row.size(); ++at)
      place[row[at]] = static_cast<double>(at) - static_cast<double>(row.size() - 1) / 2;
  };
  const auto pull = [&](size_t node) {
    double sum = 0;
    double count = 0;
    for (const Link& link : links) {
      if (link.from != node && link.to != node) continue;
      sum += place[link.from == node ? link.to : link.from];
      ++count;
    }
    return count == 0 ? place[node] : sum / count;
  };
  std::ranges::for_each(rows, settle);
  for (int sweep = 0; sweep < k_sweeps; ++sweep) {
    for (auto& row : rows) {
      std::ranges::stable_sort(row, {}, pull);
      settle(row);
    }
  }
}

}  // namespace

void mark_main_links(size_t nodes, std::vector<Link>& links) {
  std::ranges::stable_sort(links, std::greater(), &Link::weight);
  std::vector<size_t> out(nodes);
  std::vector<bool> is_linked(nodes);
  const auto mark = [&](Link& link) {
    link.is_main = true;
    is_linked[link.from] = true;
    is_linked[link.to] = true;
  };
  for (Link& link : links) {
    if (out[link.from]++ < k_main_links_out) mark(link);
  }
  for (Link& link : links) {
    if (!is_linked[link.to]) mark(link);
  }
  for (auto link = links.rbegin(); link != links.rend(); ++link) {
    if (!std::exchange(link->is_main, false)) continue;
    link->is_main = !reaches(nodes, links, link->from, link->to);
  }
}

Rows arrange(size_t nodes, const std::vector<Link>& links, size_t columns) {
  const auto downward = without_cycles(nodes, links);
  const auto height = heights(nodes, downward);
  std::vector<size_t> linked;
  std::vector<size_t> loose;
  for (size_t node = 0; node < nodes; ++node) {
    const auto touches = [&](const Link& link) { return link.from == node || link.to == node; };
    (std::ranges::any_of(downward, touches) ? linked : loose).push_back(node);
  }
  std::ranges::stable_sort(linked, {}, [&](size_t node) { return height[node]; });
  Rows rows = fill_rows(linked, nodes, downward, columns);
  untangle(rows, nodes, downward);
  for (size_t at = 0; at < loose.size(); ++at) {
    if (at % columns == 0) rows.emplace_back();
    rows.back().push_back(loose[at]);
  }
  return rows;
}

}  // namespace bellek::report
