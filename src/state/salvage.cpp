#include "state/salvage.hpp"

#include <algorithm>
#include <set>

#include "util/atomic_file.hpp"
#include "util/clock.hpp"

namespace bellek::state {
namespace {

using util::Database;

// See sqlite.org/fileformat.html.
constexpr size_t k_header_bytes = 100;
constexpr size_t k_page_count_at = 28;
constexpr size_t k_file_limit = size_t{2} << 30U;
// Rows past a damaged page are looked up by number, until this many in a row are not found.
constexpr std::int64_t k_missing_rows_limit = 5000;

// The tables, indexes and columns that SQLite finds in an attached database. Nothing if it cannot read them.
std::vector<std::string> columns_in(Database& database, std::string_view schema) {
  const auto rows = database.run(
      fmt::format("SELECT printf('%s %s %s %d', owner.name, field.name, field.type, field.pk) FROM "
                  "{0}.sqlite_master AS owner "
                  "LEFT JOIN pragma_table_info(owner.name, '{0}') AS field ORDER BY owner.name, field.cid",
                  schema));
  std::vector<std::string> columns;
  for (const auto& row : rows.value_or(util::Rows())) columns.push_back(row.text(0));
  return columns;
}

void attach_as_old(Database& database, const fs::path& damaged) {
  std::ignore = database.execute("PRAGMA writable_schema = ON");  // which forgives a file that is too short
  std::ignore = database.execute("ATTACH ? AS old", {damaged.native()});
}

// How many migrations give the columns that the damaged file has; 0 if its schema is lost.
Result<size_t> version_of(const fs::path& damaged, util::Migrations steps) {
  for (; !steps.empty(); steps = steps.first(steps.size() - 1)) {
    Database model = TRY(Database::in_memory(steps));
    attach_as_old(model, damaged);
    if (columns_in(model, "old") == columns_in(model, "main")) break;
  }
  return steps.size();
}

Result<> write_with_log(const fs::path& to, std::string_view bytes, const fs::path& owner_of_log) {
  Database::remove_log(to);
  const auto log = util::read_file(owner_of_log.string() + "-wal", k_file_limit);
  if (log && !log->empty()) TRY(util::write_file(to.string() + "-wal", *log, {.mode = 0600}));
  return util::write_file(to, bytes, {.mode = 0600});
}

// A new database, which lends a damaged one the parts without which SQLite reads nothing.
struct Donor {
  static Result<Donor> create(const fs::path& path, util::Migrations steps) {
    Database database = TRY(Database::open(path, {steps}));
    Donor donor{TRY(util::read_file(path)),
                static_cast<size_t>(TRY(database.run("PRAGMA page_size")).at(0).integer(0))};
    for (const auto& row : TRY(database.run("SELECT rootpage FROM sqlite_master")))
      donor.table_pages.insert(static_cast<size_t>(row.integer(0) - 1));
    return donor;
  }

  std::string with_header(std::string damaged) const {
    damaged.resize(std::max<size_t>(1, (damaged.size() + page_bytes - 1) / page_bytes) * page_bytes);
    damaged.replace(0, k_header_bytes, bytes, 0, k_header_bytes);
    return damaged.replace(k_page_count_at, 4, 4, '\0');  // so that SQLite goes by the file's size
  }

  std::string with_schema(std::string damaged) const {
    if (damaged.size() < bytes.size()) damaged += bytes.substr(damaged.size());
    for (size_t at = 0; at < bytes.size(); at += page_bytes) {
      if (!table_pages.contains(at / page_bytes)) damaged.replace(at, page_bytes, bytes, at, page_bytes);
    }
    return with_header(std::move(damaged));
  }

  std::string bytes;
  size_t page_bytes;
  std::set<size_t> table_pages;  // from 0; the others hold the schema
};

// Returns whether all rows could be read.
Result<bool> copy_table(Database& fresh, const std::string& table) {
  // Learnings are numbered anew: in a damaged table two may have one number, and neither may be dropped.
  const auto columns =
      TRY(fresh.run("SELECT group_concat(iif(?1 = 'learnings' AND pk, 'NULL', '[' || name || ']')) FROM "
                    "pragma_table_info(?1, 'main')",
                    {table}));
  const std::string copy = fmt::format("INSERT OR IGNORE INTO main.{0} SELECT {1} FROM old.{0} NOT INDEXED",
                                       table, columns.at(0).text(0));
  if (fresh.execute(copy + " WHERE true")) return true;
  // The longest run from the start that can be read.
  for (std::int64_t good = 0, step = std::int64_t{1} << 24U; step > 0; step /= 2) {
    if (fresh.execute(copy + " LIMIT ?", {good + step})) good += step;
  }
  if (!fresh.run(fmt::format("SELECT rowid FROM main.{} LIMIT 0", table))) return false;
  const auto last = fresh.run(fmt::format("SELECT max(rowid) FROM old.{}", table));
  const std::int64_t known = last ? std::min(last->at(0).integer(0), 100 * k_missing_rows_limit) : 0;
  for (std::int64_t number = 1, found = 0; number <= std::max(known, found + k_missing_rows_limit);
       ++number) {
    const auto rows = fresh.run(copy + " WHERE rowid = ? RETURNING 1", {number});
    if (rows && !rows->empty()) found = number;
  }
  return false;
}

Result<> copy_rows(Database fresh, const fs::path& damaged, Salvage& result) {
  TRY(fresh.execute("PRAGMA synchronous = OFF"));
  attach_as_old(fresh, damaged);
  for (const auto& row : TRY(fresh.run("SELECT name FROM main.sqlite_master WHERE type = 'table'"))) {
    if (!TRY(copy_table(fresh, row.text(0)))) result.incomplete.push_back(row.text(0));
    result.rows += TRY(fresh.run("SELECT count(*) FROM main." + row.text(0))).at(0).integer(0);
  }
  std::ignore = fresh.execute("DETACH old");
  // A row whose id is not text could not be named, and so never be removed as garbled.
  for (const char* table : {"learnings", "candidates"})
    TRY(fresh.execute(
        fmt::format("UPDATE {} SET id = 'garbled ' || rowid WHERE typeof(id) != 'text'", table)));
  // Reading the transcripts again queues nothing twice, since acknowledged learnings keep their ids.
  return fresh.execute("DELETE FROM transcripts");
}

}  // namespace

Result<> check_whole(Database& database, util::Migrations steps) {
  TRY(database.check_integrity());
  // A wrong letter in the name of a column passes SQLite's check.
  Database model = TRY(Database::in_memory(steps));
  if (columns_in(database, "main") != columns_in(model, "main") ||
      TRY(database.run("PRAGMA journal_mode")).at(0).text(0) != "wal") {
    return fail(Fault::damaged, "state.db does not have the layout that bellek gave it");
  }
  return {};
}

Result<Salvage> salvage(const fs::path& state_dir, util::Migrations steps) {
  const fs::path path = database_path(state_dir);
  const auto lock = TRY(util::FileLock::acquire(state_dir / "salvage.lock"));
  const std::string bytes = TRY(util::read_file(path, k_file_limit));
  Salvage result{state_dir / fmt::format("damaged-{}.db", util::now())};
  for (int serial = 2; util::exists(result.kept); ++serial)
    result.kept = state_dir / fmt::format("damaged-{}-{}.db", util::now(), serial);
  TRY(write_with_log(result.kept, bytes, path));

  const fs::path work = state_dir / "salvage";
  const fs::path old = work / "old.db";
  const fs::path fresh = work / "fresh.db";
  std::error_code ignored;
  fs::remove_all(work, ignored);
  TRY(util::make_directories(work, 0700));
  const Donor donor = TRY(Donor::create(work / "donor.db", steps));
  TRY(write_with_log(old, donor.with_header(bytes), path));
  const size_t version = TRY(version_of(old, steps));
  if (version == 0) TRY(write_with_log(old, donor.with_schema(bytes), path));
  TRY(copy_rows(TRY(Database::open(fresh, {version == 0 ? steps : steps.first(version)})), old, result));
  TRY(TRY(Database::open(fresh, {steps})).checkpoint());
  Database::remove_log(path);
  TRY(util::move_file(fresh, path));
  fs::remove_all(work, ignored);
  return result;
}

}  // namespace bellek::state
