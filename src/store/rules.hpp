#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "store/generated_block.hpp"
#include "store/sources.hpp"

namespace bellek::store {

inline constexpr std::array<std::string_view, 4> k_importances = {"critical", "high", "normal", "low"};

// `## [#db:migrations] · proven · critical · before changing a migration`, and what follows up to
// the next heading of its level. People type `·`, `|` or ` - ` between the parts.
struct Rule {
  std::string key;
  std::string evidence;
  std::string importance;  // one of k_importances
  std::string when;
  std::string problem;  // set if the heading has a key but not the other three parts
  std::uint32_t begin;  // byte range, heading included
  std::uint32_t end;
  std::uint32_t line;
};

std::vector<Rule> parse_rules(std::string_view text);

// The `rules:index` block: each of the project's rules by its key and when to open it.
GeneratedBlock rules_index(const Project& project, const Listing& listing);

}  // namespace bellek::store
