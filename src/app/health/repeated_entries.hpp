#pragma once

#include "app/workspace.hpp"

namespace bellek::app {

// The files of history that hold an entry twice. git's union merge makes them when two branches have taken
// in the same entries in another order.
std::vector<store::PageFile> files_with_repeats(const store::Project& project, const store::Listing& listing);

// Whether one of the two is a redaction's stub, so that the other is text that a person wanted gone.
bool has_revived(const store::PageFile& file, std::string_view text);

// Keeps the first of each, or the stub.
Result<> drop_repeats(const Workspace& workspace, const store::PageFile& file);

}  // namespace bellek::app
