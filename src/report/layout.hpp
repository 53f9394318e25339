#pragma once

#include <cstddef>
#include <vector>

namespace bellek::report {

struct Link {
  size_t from;
  size_t to;
  size_t weight;
  bool is_main = false;  // among the heaviest of one of its ends; only these shape the picture
};

// Sorts the links, heaviest first. Marks the two heaviest out of each node, and the heaviest into one
// that would have none, unless a longer way over main links says the same.
void mark_main_links(size_t nodes, std::vector<Link>& links);

// The nodes in rows of at most `columns`, so that links mostly point down and are short.
// Those with no link come last. Equal input gives equal output.
std::vector<std::vector<size_t>> arrange(size_t nodes, const std::vector<Link>& links, size_t columns);

}  // namespace bellek::report
