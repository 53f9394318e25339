#include "state/salvage.hpp"

#include <algorithm>
#include <set>

#include "state/state.hpp"
#include "util/atomic_file.hpp"
#include "util/clock.hpp"

namespace bellek::state {
namespace {

using util::Database;

// See sqlite.org/fileformat.html.
constexpr size_t k_page_count_at = 28;
constexpr size_t k_file_limit = size_t{2} << 30U;
// Rows past a damaged page are looked up by number, until this many in a row are not found.
constexpr std::int64_t k_patience = 5000;

struct Blank {
  std::string bytes;  // of a new database
  size_t page_bytes;
  std::set<size_t> roots;  // the pages of its tables and indexes, from 0; the others hold its schema
};

Result<Blank> blank_of(Database& database, const fs::path& path) {
  Blank blank{TRY(util::read_file(path)),
              static_cast<size_t>(TRY(database.run("PRAGMA page_size")).at(0).integer(0))};
  for (const auto& row : TRY(database.run("SELECT rootpage FROM sqlite_master")))
    blank.roots.insert(static_cast<size_t>(row.integer(0) - 1));
  return blank;
}

// SQLite reads nothing without a header and a schema. Every database of one version starts with the same
// ones, and has each table's root in the same place, so a blank one can lend them.
std::string patched(std::string bytes, const Blank& blank) {
  if (bytes.size() < blank.bytes.size()) bytes += blank.bytes.substr(bytes.size());
  bytes.resize((bytes.size() + blank.page_bytes - 1) / blank.page_bytes * blank.page_bytes);
  for (size_t at = 0; at < blank.bytes.size(); at += blank.page_bytes) {
    if (!blank.roots.contains(at / blank.page_bytes))
      bytes.replace(at, blank.page_bytes, blank.bytes, at, blank.page_bytes);
  }
  return bytes.replace(k_page_count_at, 4, 4, '\0');  // so that it goes by the file's size
}

// Learnings are numbered anew: in a damaged table two may have one number, and neither may be dropped.
const char* columns_of(std::string_view table) {
  return table == "learnings" ? "NULL, id, payload, source, at, done, claimant, claimed_at" : "*";
}

class TableCopier {
 public:
  TableCopier(Database& database, std::string table)
      : m_database(database),
        m_table(std::move(table)),
        m_copy(fmt::format("INSERT OR IGNORE INTO main.{0} SELECT {1} FROM old.{0} NOT INDEXED", m_table,
                           columns_of(m_table))) {}

  // False if only some rows could be read.
  bool run() {
    if (m_database.execute(m_copy + " WHERE true")) return true;
    copy_start();
    if (m_database.run(fmt::format("SELECT rowid FROM main.{} LIMIT 0", m_table))) copy_by_number();
    return false;
  }

 private:
  // The longest run from the start that can be read.
  void copy_start() {
    std::int64_t good = 0;
    for (std::int64_t step = std::int64_t{1} << 24U; step > 0; step /= 2) {
      if (m_database.execute(m_copy + " LIMIT ?", {good + step})) good += step;
    }
  }

  void copy_by_number() {
    const auto last = m_database.run(fmt::format("SELECT max(rowid) FROM old.{}", m_table));
    const std::int64_t known = last ? std::min<std::int64_t>(last->at(0).integer(0), 100 * k_patience) : 0;
    for (std::int64_t number = 1, found = 0; number <= std::max(known, found + k_patience); ++number) {
      const auto rows = m_database.run(m_copy + " WHERE rowid = ? RETURNING 1", {number});
      if (rows && !rows->empty()) found = number;
    }
  }

  Database& m_database;
  std::string m_table;
  std::string m_copy;
};

Result<> copy_rows(Database& fresh, const fs::path& damaged, Salvage& result) {
  TRY(fresh.execute("PRAGMA synchronous = OFF"));
  TRY(fresh.execute("PRAGMA writable_schema = ON"));  // which also forgives a file that is too short
  std::ignore = fresh.execute("ATTACH ? AS old", {damaged.native()});
  for (const auto& row : TRY(fresh.run("SELECT name FROM main.sqlite_master WHERE type = 'table'"))) {
    if (!TableCopier(fresh, row.text(0)).run()) result.incomplete.push_back(row.text(0));
    result.rows += TRY(fresh.run("SELECT count(*) FROM main." + row.text(0))).at(0).integer(0);
  }
  std::ignore = fresh.execute("DETACH old");
  // A row whose id is no longer text could not be named, and so never be removed as garbled.
  for (const char* table : {"learnings", "candidates"})
    TRY(fresh.execute(
        fmt::format("UPDATE {} SET id = 'garbled ' || rowid WHERE typeof(id) != 'text'", table)));
  // What was acknowledged and salvaged is not queued twice.
  TRY(fresh.execute("DELETE FROM transcripts"));
  return fresh.checkpoint();
}

Result<> copy_with_log(const fs::path& from, const fs::path& to, const std::string& bytes) {
  const auto log = util::read_file(from.string() + "-wal", k_file_limit);
  if (log && !log->empty()) TRY(util::write_file(to.string() + "-wal", *log, {.mode = 0600}));
  return util::write_file(to, bytes, {.mode = 0600});
}

}  // namespace

Result<Salvage> salvage(const fs::path& state_dir) {
  const fs::path path = database_path(state_dir);
  const fs::path work = state_dir / "salvage";
  const auto lock = TRY(util::FileLock::acquire(state_dir / "salvage.lock"));
  const std::string bytes = TRY(util::read_file(path, k_file_limit));
  Salvage result{state_dir / fmt::format("damaged-{}.db", util::now())};
  for (int serial = 2; util::exists(result.kept); ++serial)
    result.kept = state_dir / fmt::format("damaged-{}-{}.db", util::now(), serial);
  TRY(copy_with_log(path, result.kept, bytes));

  std::error_code error;
  fs::remove_all(work, error);
  TRY(util::make_directories(work, 0700));
  {
    Database fresh = TRY(open(work, Caller::command));
    const Blank blank = TRY(blank_of(fresh, database_path(work)));
    TRY(copy_with_log(path, work / "old.db", patched(bytes, blank)));
    TRY(copy_rows(fresh, work / "old.db", result));
  }
  util::Database::remove_log(path);
  if (rename(database_path(work).c_str(), path.c_str()) != 0) return util::fail_with_errno("replace", path);
  fs::remove_all(work, error);
  return result;
}

}  // namespace bellek::state
