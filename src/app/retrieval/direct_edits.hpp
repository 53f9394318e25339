#pragma once

#include "app/workspace.hpp"

namespace bellek::app {

// Whether an agent edited the page directly, and nobody has committed or approved it since.
bool is_unreviewed(const store::Project& project, util::Database& database, const std::string& path);
// Before such an edit. Call it in a transaction.
Result<> note_direct_edit(const store::Project& project, util::Database& database, const std::string& path);

// After a person's approval. Call it in a transaction.
Result<> forget_direct_edit(const store::Project& project, util::Database& database, const std::string& path);

}  // namespace bellek::app
