#pragma once

#include <string>
#include <vector>

#include "state/state.hpp"

// Finds and repairs damage to state.db.
//
// The check is SQLite's own, plus a look at whether the tables have the columns that the migrations give
// them. The repair never changes the damaged file. It sets the file aside, creates a new database of the same
// version, copies every row that SQLite can still read, and applies any migrations that remain.
//
// SQLite finds the tables through the file's own schema. Only if that schema is lost, as when the file was
// cut short, the repair lends it the schema of a new database. That fits because util::Database rewrites a
// file after each migration, which lays it out as a new one.
namespace bellek::state {

// Reads every page. Fault::damaged says what is wrong.
Result<> check_whole(util::Database& database, util::Migrations steps = migrations());

struct Salvage {
  fs::path kept;                        // the damaged file, byte for byte
  std::int64_t rows = 0;                // how many were copied
  std::vector<std::string> incomplete;  // the tables that may have lost rows
};

// Replaces a damaged state.db with a sound one. The transcripts will be read again for lost learnings.
Result<Salvage> salvage(const fs::path& state_dir, util::Migrations steps = migrations());

}  // namespace bellek::state
