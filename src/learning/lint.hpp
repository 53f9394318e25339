#pragma once

#include <string>
#include <vector>

#include "recall/conditions.hpp"
#include "store/sources.hpp"

namespace bellek::learning {

// What a subagent's briefing of 1,200 bytes has room for inside its frame.
inline constexpr size_t k_memory_limit = 1160;

struct Problem {
  std::string path;
  size_t line;
  std::string message;
  bool is_warning = false;  // it does not fail the check
};

// memory.md as an agent is given it: no comments, and no blank lines.
std::string briefing_form(std::string_view memory);

// All that can be told from one page of the store.
std::vector<Problem> lint_page(const store::Project& project, const store::PageFile& file,
                               std::string_view text, recall::ConditionChecker& conditions);

// Entries that `before` has and `after` has lost or altered, other than by redaction.
std::vector<Problem> altered_entries(const std::string& path, std::string_view before,
                                     std::string_view after);

}  // namespace bellek::learning
