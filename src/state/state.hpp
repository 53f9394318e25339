#pragma once

#include "util/database.hpp"

namespace bellek::state {

enum class Caller : std::uint8_t {
  hook,     // waits 50 ms for another program's lock, and 2 s for one of bellek's own
  command,  // waits its turn
  reader,   // waits as a command does, but a missing file is Fault::missing
};

fs::path database_path(const fs::path& state_dir);

// The steps that build the tables of state.db, oldest first.
util::Migrations migrations();

// Opens state.db, which holds what cannot be derived from the store, and applies the migrations that it
// lacks.
//
// The classes of this layer each wrap the database to read and write a few tables: Queue, ReviewLog,
// RecallLog, Conversations and Activity. They are cheap to make, and the caller puts related writes in one
// transaction. docs/formats.md lists the tables.
//
// Text is redacted before it is stored, but an older program may have missed a secret, so these classes
// redact it again as they read it. A learning and a candidate are checked against their hash and so are
// returned as stored; whoever prints one redacts it.
Result<util::Database> open(const fs::path& state_dir, Caller caller);

// Whether the write-ahead log has grown enough to slow a cold start.
bool needs_tidying(const util::Database& database);
// Forgets old conversations and empties the log. It syncs, so keep it out of a prompt's wait.
Result<> tidy(util::Database& database);
// Drops what is kept about transcripts and pages that no longer exist.
Result<> forget_vanished_files(util::Database& database);

// Whether the hooks are switched off. This is a file of its own, so that it holds even when the database
// cannot be read.
bool is_off(const fs::path& state_dir);
Result<> set_off(const fs::path& state_dir, bool off);

// The one id in `table` that starts with `prefix`, in either letter case. `noun` is for messages.
Result<std::string> resolve_id(util::Database& database, std::string_view table, std::string_view noun,
                               std::string_view prefix);

}  // namespace bellek::state
