#pragma once

#include "store/project.hpp"

// A cache that was made with another detector of secrets is never read, because its key differs. It would
// still lie on the disk with whatever that detector missed, so the first run of a new detector removes it.
namespace bellek::store {

// Whether this detector has run in the project before. If so, the cache's folder exists.
bool caches_are_current(const Project& project);

// Removes the caches and the saved report, once. Vectors take minutes to make and most are still right, so
// their store is only marked.
void remove_outdated_caches(const Project& project);

// Exists while a store of vectors may hold some of texts that were redacted differently.
fs::path outdated_mark(const fs::path& vectors);

}  // namespace bellek::store
