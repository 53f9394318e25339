#pragma once

#include "store/project.hpp"

// Removes files from a project's cache folder. Every cache can be made again, so there are only two rules:
//
// - The first run of a new build removes what other builds cached. It could not read those files anyway, and
//   they may hold a secret that an older build failed to redact.
// - A daily sweep removes the files that have not been written for util::k_cache_life.
//
// Both spare what holds no text and is costly to make: the vectors, and the hashes in `baselines` and
// `block-lines`. The sweep also spares the index of conversations, which follows the clients' own
// transcripts.
namespace bellek::store {

// Whether this build has run in the project before. If so, the cache's folder exists.
bool caches_are_current(const Project& project);
// Applies the first rule, and also removes the saved report.
void remove_outdated_caches(const Project& project);
// Applies the second rule.
void sweep_caches(const Project& project);

// A file that exists while a store of vectors may hold some that were made from texts of another build.
fs::path outdated_mark(const fs::path& vectors);

}  // namespace bellek::store
