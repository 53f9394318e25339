#include "state/state.hpp"

#include <array>

#include "util/atomic_file.hpp"
#include "util/clock.hpp"

namespace bellek::state {
namespace {

using namespace std::chrono_literals;

constexpr std::uintmax_t k_log_limit = 512 << 10U;
constexpr std::int64_t k_kept_seconds = std::int64_t{30} * 24 * 3600;
constexpr std::int64_t k_kept_prompts = 200;

constexpr std::array k_migrations = {R"(
  CREATE TABLE shown(session TEXT, agent TEXT, key INTEGER, path TEXT, opened INTEGER, at INTEGER,
                     PRIMARY KEY(session, agent, key)) WITHOUT ROWID;
  CREATE TABLE compaction_cursors(session TEXT PRIMARY KEY, position INTEGER, at INTEGER) WITHOUT ROWID;
  CREATE TABLE prompts(id INTEGER PRIMARY KEY, at INTEGER, client TEXT, session TEXT, reason TEXT, text TEXT);
  CREATE TABLE page_usage(path TEXT PRIMARY KEY, offered INTEGER, opened INTEGER, at INTEGER) WITHOUT ROWID;
  CREATE TABLE counters(name TEXT PRIMARY KEY, count INTEGER, at INTEGER) WITHOUT ROWID;
  CREATE TABLE muted(path TEXT PRIMARY KEY) WITHOUT ROWID;
  CREATE TABLE learnings(position INTEGER PRIMARY KEY, id TEXT UNIQUE, payload TEXT, source TEXT, at INTEGER,
                         done INTEGER, claimant TEXT, claimed_at INTEGER);
  CREATE INDEX waiting ON learnings(position) WHERE NOT done;
  CREATE TABLE transcripts(path TEXT PRIMARY KEY, position INTEGER, fingerprint INTEGER) WITHOUT ROWID;
  CREATE TABLE quiet_stretches(session TEXT PRIMARY KEY, prompts INTEGER, at INTEGER) WITHOUT ROWID;
  CREATE TABLE candidates(id TEXT UNIQUE, status TEXT, body TEXT, reason TEXT, at INTEGER);
  CREATE TABLE entries(id TEXT UNIQUE, root TEXT, file TEXT, text TEXT, at INTEGER);
  CREATE TABLE direct_edits(path TEXT PRIMARY KEY, hash_before INTEGER) WITHOUT ROWID;
)"};

}  // namespace

fs::path database_path(const fs::path& state_dir) {
  return state_dir / "state.db";
}

Result<util::Database> open(const fs::path& state_dir, Caller caller) {
  return util::Database::open(database_path(state_dir),
                              {k_migrations, caller == Caller::hook ? 50ms : 10s, caller != Caller::reader});
}

bool needs_tidying(const util::Database& database) {
  return database.log_size() > k_log_limit;
}

Result<> tidy(util::Database& database) {
  const std::int64_t long_ago = util::now() - k_kept_seconds;
  TRY(database.transaction(util::Database::Sync::no, [&]() -> Result<> {
    TRY(database.run("DELETE FROM shown WHERE at < ?", {long_ago}));
    TRY(database.run("DELETE FROM quiet_stretches WHERE at < ?", {long_ago}));
    TRY(database.run("DELETE FROM compaction_cursors WHERE at < ?", {long_ago}));
    TRY(
        database.run("DELETE FROM prompts WHERE id <= (SELECT max(id) FROM prompts) - ? "
                     "AND id != (SELECT coalesce(max(id), 0) FROM prompts WHERE text != '')",
                     {k_kept_prompts}));
    return {};
  }));
  return database.checkpoint();
}

Result<fs::path> set_aside(const fs::path& state_dir) {
  const std::string from = database_path(state_dir).string();
  const std::string to = (state_dir / fmt::format("damaged-{}.db", util::now())).string();
  for (const char* suffix : {"-wal", "-shm", ""}) {
    if (rename((from + suffix).c_str(), (to + suffix).c_str()) != 0 && errno != ENOENT)
      return util::fail_with_errno("move", from);
  }
  return fs::path(to);
}

bool is_off(const fs::path& state_dir) {
  return util::exists(state_dir / "off");
}

Result<> set_off(const fs::path& state_dir, bool off) {
  const fs::path path = state_dir / "off";
  if (off) return util::write_file(path, "", {.mode = 0600});
  if (std::remove(path.c_str()) != 0 && errno != ENOENT) return util::fail_with_errno("remove", path);
  return {};
}

}  // namespace bellek::state
