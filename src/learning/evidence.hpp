#pragma once

#include <functional>
#include <string>
#include <vector>

#include "util/files.hpp"

namespace bellek::learning {

// What is wrong with the files (`path`, `path:line`, `path::test`, `path#symbol`) and commits that
// some evidence names. URLs and prose cannot be checked, and pass. `bases` are where a path may start.
std::vector<std::string> evidence_faults(std::string_view evidence, const std::vector<fs::path>& bases,
                                         const std::function<bool(const std::string&)>& is_commit);

}  // namespace bellek::learning
