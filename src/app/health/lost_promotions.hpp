#pragma once

#include "app/workspace.hpp"
#include "learning/candidate.hpp"

namespace bellek::app {

// Approved candidates whose text is in no working tree, and never was in a commit or retired.
Result<std::vector<learning::Candidate>> lost_promotions(const Workspace& workspace);
// Makes them pending again, since a person may have removed the text on purpose. Returns how many there were.
Result<size_t> reopen_lost_promotions(const Workspace& workspace);

}  // namespace bellek::app
