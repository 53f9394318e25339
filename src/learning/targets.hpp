#pragma once

#include "learning/candidate.hpp"
#include "store/sources.hpp"

namespace bellek::learning {

// The file that a candidate would change, as the project shows it. A target that leads anywhere but
// to the places for its type is refused.
Result<std::string> target_path(const store::Project& project, const store::Listing& listing,
                                const Candidate& candidate);

// Refuses a path that a link or `..` takes out of the project, or out of the user's own folders.
Result<> check_writable(const store::Project& project, std::string_view path);

// The one page of `paths` that `name` means: its path, the end of it, or its topic.
Result<std::string> page_named(std::string_view name, const std::vector<std::string>& paths);

}  // namespace bellek::learning
