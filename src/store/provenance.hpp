#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "store/front_matter.hpp"

namespace bellek::store {

// Where a claim came from, who approved it, and when it ends. A page has it as front matter; an
// invariant, a rule or a decision, which share their files, in a comment of one line.
struct Provenance {
  FrontMatter fields;
  std::uint32_t first_line;  // the lines that it vouches for
  std::uint32_t last_line;
  std::uint64_t page_hash = 0;

  bool is_whole_page() const { return last_line == UINT32_MAX; }
};

std::vector<Provenance> provenances(std::string_view page);

inline constexpr std::string_view k_provenance_start = "<!-- provenance ";

std::string provenance_comment(const std::vector<Field>& fields);

// When some lines of a page stop being true.
struct Expiry {
  std::string when;         // expires_when, or `superseded by PAGE`
  std::string fingerprint;  // of what a `changed` condition watches, as it was when approved
  std::uint32_t first_line;
  std::uint32_t last_line;
  // Of the text that holds it. A claim with no fingerprint is as old as that text.
  std::uint64_t page_hash = 0;
};

inline constexpr std::string_view k_superseded = "superseded by ";

std::vector<Expiry> expiries(const Provenance& claim);
std::vector<Expiry> expiries(std::string_view page);

// The form in the index: a line for each, with tabs between its parts.
std::string serialise(const std::vector<Expiry>& list);
std::vector<Expiry> parse_expiries(std::string_view serialised);

}  // namespace bellek::store
