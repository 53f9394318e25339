#include "state/state.hpp"

#include <algorithm>
#include <array>

#include "util/atomic_file.hpp"
#include "util/clock.hpp"
#include "util/text.hpp"

namespace bellek::state {
namespace {

using namespace std::chrono_literals;

constexpr std::uintmax_t k_log_limit = 512 << 10U;
constexpr std::int64_t k_kept_seconds = std::int64_t{30} * 24 * 3600;
constexpr std::int64_t k_kept_prompts = 200;
constexpr std::int64_t k_kept_turns = 10'000;

// As all migrations leave it.
constexpr const char* k_schema = R"(
  CREATE TABLE shown(session TEXT, agent TEXT, key INTEGER, path TEXT, opened INTEGER, at INTEGER,
                     PRIMARY KEY(session, agent, key)) WITHOUT ROWID;
  CREATE TABLE compaction_cursors(session TEXT PRIMARY KEY, position INTEGER, at INTEGER) WITHOUT ROWID;
  CREATE TABLE prompts(id INTEGER PRIMARY KEY, at INTEGER, client TEXT, session TEXT, reason TEXT, text TEXT);
  CREATE TABLE page_usage(path TEXT PRIMARY KEY, offered INTEGER, opened INTEGER, at INTEGER) WITHOUT ROWID;
  CREATE TABLE counters(name TEXT PRIMARY KEY, count INTEGER, at INTEGER) WITHOUT ROWID;
  CREATE TABLE recall_days(day TEXT PRIMARY KEY, prompts INTEGER, recalled INTEGER, opened INTEGER)
                           WITHOUT ROWID;
  CREATE TABLE imports(key TEXT PRIMARY KEY) WITHOUT ROWID;
  CREATE TABLE muted(path TEXT PRIMARY KEY) WITHOUT ROWID;
  CREATE TABLE learnings(position INTEGER PRIMARY KEY, id TEXT UNIQUE, payload TEXT, source TEXT, at INTEGER,
                         done INTEGER, claimant TEXT, claimed_at INTEGER);
  CREATE INDEX waiting ON learnings(position) WHERE NOT done;
  CREATE TABLE transcripts(path TEXT PRIMARY KEY, position INTEGER, fingerprint INTEGER) WITHOUT ROWID;
  CREATE TABLE quiet_stretches(session TEXT PRIMARY KEY, prompts INTEGER, at INTEGER) WITHOUT ROWID;
  CREATE TABLE candidates(id TEXT UNIQUE, status TEXT, body TEXT, reason TEXT, at INTEGER);
  CREATE TABLE entries(id TEXT UNIQUE, root TEXT, file TEXT, text TEXT, at INTEGER);
  CREATE TABLE direct_edits(path TEXT PRIMARY KEY, hash_before INTEGER) WITHOUT ROWID;
  CREATE TABLE presence(session TEXT PRIMARY KEY, client TEXT, worktree TEXT, at INTEGER, phase INTEGER)
                        WITHOUT ROWID;
  CREATE TABLE plans(session TEXT PRIMARY KEY, steps TEXT, shown INTEGER, at INTEGER);
  CREATE TABLE goals(session TEXT PRIMARY KEY, text TEXT, status INTEGER, reason TEXT, continuations INTEGER,
                     continuation_limit INTEGER, seconds_limit INTEGER, seconds_spent INTEGER, at INTEGER,
                     stalls INTEGER, progress INTEGER) WITHOUT ROWID;
  CREATE TABLE open_rules(session TEXT, agent TEXT, key TEXT, version INTEGER, at INTEGER,
                          PRIMARY KEY(session, agent, key)) WITHOUT ROWID;
  CREATE TABLE edits(path TEXT, worktree TEXT, session TEXT, agent TEXT, at INTEGER, pending INTEGER,
                     PRIMARY KEY(path, worktree, session, agent)) WITHOUT ROWID;
  CREATE INDEX pending_edits ON edits(session) WHERE pending;
  CREATE TABLE turns(id INTEGER PRIMARY KEY, session TEXT, client TEXT, worktree TEXT, at INTEGER, files TEXT,
                     outcome TEXT);
  CREATE TABLE forgotten(session TEXT PRIMARY KEY) WITHOUT ROWID;
)";
constexpr std::array k_migrations = {k_schema};

}  // namespace

fs::path database_path(const fs::path& state_dir) {
  return state_dir / "state.db";
}

Result<util::Database> open(const fs::path& state_dir, Caller caller) {
  return util::Database::open(database_path(state_dir), {k_migrations, caller == Caller::hook ? 50ms : 10s,
                                                         caller != Caller::reader, 2s});
}

bool needs_tidying(const util::Database& database) {
  return database.log_size() > k_log_limit;
}

Result<> tidy(util::Database& database) {
  const std::int64_t long_ago = util::now() - k_kept_seconds;
  const std::int64_t last_year = util::now() - 12 * k_kept_seconds;
  TRY(database.transaction(util::Database::Sync::no, [&]() -> Result<> {
    for (const char* table : {"shown", "quiet_stretches", "compaction_cursors", "edits", "presence"})
      TRY(database.run(fmt::format("DELETE FROM {} WHERE at < ?", table), {long_ago}));
    for (const char* table : {"plans", "goals", "open_rules"}) {
      TRY(database.run(
          fmt::format("DELETE FROM {} WHERE at < ? AND session NOT IN (SELECT session FROM presence)", table),
          {long_ago}));
    }
    TRY(database.run("DELETE FROM recall_days WHERE day < date('now', '-1 year')"));
    TRY(database.run("DELETE FROM candidates WHERE status != 'pending' AND at < ?", {last_year}));
    TRY(database.run("DELETE FROM page_usage WHERE at < ?", {last_year}));
    TRY(database.run("DELETE FROM turns WHERE id <= (SELECT max(id) FROM turns) - ?", {k_kept_turns}));
    TRY(
        database.run("DELETE FROM prompts WHERE id <= (SELECT max(id) FROM prompts) - ? "
                     "AND id != (SELECT coalesce(max(id), 0) FROM prompts WHERE text != '')",
                     {k_kept_prompts}));
    return {};
  }));
  return database.checkpoint();
}

Result<> forget_vanished_files(util::Database& database) {
  for (const char* table : {"transcripts", "direct_edits"}) {
    for (const auto& row : TRY(database.run(fmt::format("SELECT path FROM {}", table)))) {
      if (!row.text(0).starts_with('/') || util::exists(row.text(0))) continue;
      TRY(database.transaction(util::Database::Sync::no, [&] {
        return database.execute(fmt::format("DELETE FROM {} WHERE path = ?", table), {row.text(0)});
      }));
    }
  }
  return {};
}

Result<> check_whole(util::Database& database) {
  TRY(database.check_integrity());
  // A wrong letter in the schema is still a sound structure.
  const std::string_view schema = k_schema;
  const auto rows = TRY(database.run("SELECT sql FROM sqlite_master WHERE sql NOT NULL"));
  const auto is_ours = [&](const util::Row& row) { return util::contains(schema, row.text(0) + ';'); };
  if (std::ssize(rows) != std::ranges::count(schema, ';') || !std::ranges::all_of(rows, is_ours) ||
      TRY(database.run("PRAGMA journal_mode")).at(0).text(0) != "wal") {
    return fail(Fault::damaged, "state.db does not have the layout that bellek gave it");
  }
  return {};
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
