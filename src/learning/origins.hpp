#pragma once

#include "workspace/workspace.hpp"

// Where a page came from, and which agents keep pages of their own.
namespace bellek::learning {

// What is recorded about a whole page, or about one invariant or rule in it.
struct ClaimOrigin {
  std::uint32_t line = 0;                                   // 0 for the whole page
  std::string text;                                         // of that line
  std::vector<std::pair<std::string, std::string>> fields;  // such as source and approved_by, and "stale"
};

// An entry of the journal that records a decision about a page.
struct PageEvent {
  std::string path;
  std::uint32_t line = 0;
  std::string outcome;
  std::string first_line;
};

struct PageOrigin {
  std::string path;
  bool is_expired = false;
  bool is_unreviewed = false;
  std::vector<ClaimOrigin> claims;
  std::vector<PageEvent> events;
};
Result<PageOrigin> origin_of(const Workspace& workspace, std::string_view page);

struct AgentSummary {
  std::string name;
  std::string path;       // of its definition
  bool is_users = false;  // it is defined in the home folder, and not in the project
  std::vector<std::string> topics;
  std::string checked_by;
  bool is_unchecked = false;
};
std::vector<AgentSummary> list_agents(const Workspace& workspace);

}  // namespace bellek::learning
