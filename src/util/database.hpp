#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "util/files.hpp"

namespace bellek::util {

struct Blob {
  std::string_view bytes;
};

// One row of a result. NULL reads as 0 or as empty text.
class Row {
 public:
  using Cell = std::variant<std::int64_t, std::string>;
  explicit Row(std::vector<Cell> cells) : m_cells(std::move(cells)) {}

  std::int64_t integer(size_t column) const;
  std::string text(size_t column) const;

 private:
  std::vector<Cell> m_cells;
};
using Rows = std::vector<Row>;

// Scripts of SQL. Script N takes a database from version N to N + 1, and a new file has version 0.
using Migrations = std::span<const char* const>;

struct DatabaseOptions {
  // Those that the file lacks run in one transaction. A newer file is refused and left untouched.
  Migrations migrations;
  // How long to wait for a lock that some other program holds, before Fault::busy.
  std::chrono::milliseconds patience{5000};
  // If false, a missing file is Fault::missing.
  bool create = true;
  // How long to wait for another Database, if that is longer. Those hold a lock only for moments, but on a
  // loaded machine a moment can last. After one such wait has run out, only `patience` applies.
  std::chrono::milliseconds patience_with_own{};
};

// A SQLite file in WAL mode, private to the user, for one thread. Where it cannot be written it can
// still be read. A corrupt file is Fault::damaged.
//
// Closing does not checkpoint, which would turn a 1.4 ms write into 17 ms; someone must call
// checkpoint() now and then, because each cold open reads the whole log.
//
// Writers take turns by locking the file `<name>-lock`, above SQLite's own locks. That tells a wait for one
// of our own processes from a wait for another program, and it lets checkpoint() keep writers out.
class Database {
 public:
  using Value = std::variant<std::int64_t, std::string_view, Blob>;
  // A transaction that is not synced survives a crash of the process, but not a power cut.
  enum class Sync : std::uint8_t { no, yes };

  static Result<Database> open(const fs::path& path, const DatabaseOptions& options);
  static Result<Database> in_memory(Migrations migrations);
  // Deletes a database with its log.
  static void remove(const fs::path& path);
  static void remove_log(const fs::path& path);

  // Runs one statement, binding `values` to its `?` marks.
  Result<Rows> run(std::string_view sql, std::initializer_list<Value> values = {});
  // Runs one statement that has no result.
  Result<> execute(std::string_view sql, std::initializer_list<Value> values = {});
  // Commits what `work` did if it succeeds, and otherwise none of it.
  Result<> transaction(Sync sync, const std::function<Result<>()>& work);

  std::uintmax_t log_size() const;
  // Moves the log into the file and empties it. The log stays if a reader still needs it.
  Result<> checkpoint();
  // Rewrites the file and empties its log, so that no deleted byte stays in either.
  Result<> scrub();
  // Runs SQLite's check of every page, and also notices synced transactions that a damaged log has lost.
  Result<> check_integrity();

 private:
  struct Connection;
  explicit Database(std::shared_ptr<Connection> connection) : m_connection(std::move(connection)) {}
  static Result<> create(const fs::path& path, const DatabaseOptions& options);
  static Result<Database> connect(const fs::path& path, const DatabaseOptions& options);
  Result<> run_script(const char* sql);
  Result<> sync_log();
  Result<bool> copy_and_empty_log();
  Result<size_t> version();
  // Returns whether there was anything to do.
  Result<bool> migrate(Migrations migrations);

  std::shared_ptr<Connection> m_connection;
};

}  // namespace bellek::util
