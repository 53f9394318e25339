#pragma once

#include "util/database.hpp"

namespace bellek::state {

enum class Caller : std::uint8_t {
  hook,     // waits 50 ms for another program's lock, and 2 s for one of bellek's own
  command,  // waits its turn
  reader,   // as a command, but a missing file is Fault::missing
};

fs::path database_path(const fs::path& state_dir);

// state.db: what cannot be derived from the store. docs/formats.md describes it.
//
// Its text was redacted when it was stored, perhaps by an older detector, so the tables redact it again as
// they read it. A learning and a candidate are named by their hash and are read as stored; whoever prints one
// redacts it.
Result<util::Database> open(const fs::path& state_dir, Caller caller);

// Whether the write-ahead log has grown enough to slow a cold start.
bool needs_tidying(const util::Database& database);
// Forgets old conversations and empties the log. It syncs, so keep it out of a prompt's wait.
Result<> tidy(util::Database& database);
// Drops what is kept about transcripts and pages that no longer exist.
Result<> forget_vanished_files(util::Database& database);

// Reads every page, and compares the schema: Fault::damaged.
Result<> check_whole(util::Database& database);

// A file of its own, so that it holds even when the database cannot be read.
bool is_off(const fs::path& state_dir);
Result<> set_off(const fs::path& state_dir, bool off);

}  // namespace bellek::state
