#pragma once

#include "clients/dialect.hpp"

namespace bellek::clients {

// The files that the tool call in a hook's payload reads, is about to edit or has edited: absolute, in
// order and each once. Empty for any other tool.
Result<std::vector<fs::path>> files_read(const Dialect& dialect, const Record& call, const fs::path& cwd);
Result<std::vector<fs::path>> files_to_edit(const Dialect& dialect, const Record& call, const fs::path& cwd);
Result<std::vector<fs::path>> files_edited(const Dialect& dialect, const Record& call, const fs::path& cwd);

}  // namespace bellek::clients
