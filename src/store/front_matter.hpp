#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace bellek::store {

// The YAML block at the top of a page, or just below its title.
struct FrontMatter {
  size_t begin = 0;  // byte range in the page, with both fences; empty if there is none
  size_t end = 0;
  // Keys in lower case; a single value is a list of one. Nested maps are left out.
  std::map<std::string, std::vector<std::string>, std::less<>> fields;
  // Set if the YAML is broken. Its plain `key: value` lines are then still read.
  std::string problem;
  size_t problem_line = 0;

  std::vector<std::string> list(std::string_view key) const;
  // The values joined on one line; empty if the key is absent.
  std::string text(std::string_view key) const;
};

FrontMatter parse_front_matter(std::string_view page);

}  // namespace bellek::store
