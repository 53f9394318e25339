#include "util/database.hpp"

#include <fcntl.h>
#include <sqlite3.h>
#include <unistd.h>

#include <map>
#include <optional>
#include <thread>

#include "util/text.hpp"

namespace bellek::util {
namespace {

using Statement = std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)>;
using Clock = std::chrono::steady_clock;

constexpr const char* k_in_memory = ":memory:";
// Each try copies what was written during the one before.
constexpr int k_checkpoint_tries = 4;

fs::path lock_of(const fs::path& database) {
  return database.string() + "-lock";
}

// SQLite's own timeout backs off to long sleeps, in which other writers keep jumping the queue.
void pause(int attempt) {
  std::this_thread::sleep_for(std::chrono::microseconds(std::min(200 * (attempt + 1), 2000)));
}

int bind_value(sqlite3_stmt* statement, int index, const Database::Value& value) {
  if (const auto* number = std::get_if<std::int64_t>(&value))
    return sqlite3_bind_int64(statement, index, *number);
  if (const auto* blob = std::get_if<Blob>(&value)) {
    return sqlite3_bind_blob64(statement, index, blob->bytes.data(), blob->bytes.size(), SQLITE_STATIC);
  }
  const auto text = std::get<std::string_view>(value);
  return sqlite3_bind_text64(statement, index, text.empty() ? "" : text.data(), text.size(), SQLITE_STATIC,
                             SQLITE_UTF8);
}

// In a folder that cannot be written, SQLite reads through a log that is there but refuses to go without.
// Another program removes the log when it closes the database.
std::string address_of(const fs::path& path) {
  if (path == k_in_memory || check_writable(path.parent_path()) || util::exists(path.string() + "-wal"))
    return path;
  const std::string escaped =
      replace_all(replace_all(replace_all(path.string(), "%", "%25"), "?", "%3F"), "#", "%23");
  return "file:" + escaped + "?immutable=1";
}

// SQLite takes a damaged log for an unfinished write, and drops the rest of it without a word. So synced
// transactions are counted, in the header's spare field, and again in a file that may lag but never leads.
constexpr const char* k_commit_count_suffix = "-tally";

std::int64_t read_commit_count(const fs::path& database) {
  std::int32_t count = 0;
  if (const auto file = File::open(database.string() + k_commit_count_suffix, O_RDONLY))
    std::ignore = pread(file->descriptor(), &count, sizeof count, 0);
  return count;
}

void write_commit_count(const fs::path& database, std::int32_t count) {
  if (const auto file = File::open(database.string() + k_commit_count_suffix, O_WRONLY | O_CREAT, 0600))
    std::ignore = pwrite(file->descriptor(), &count, sizeof count, 0);
}

// The count for the next synced transaction. Nothing once some were lost, so that the gap stays for
// check_integrity() to find.
Result<std::optional<std::int32_t>> next_count(Database& database, const fs::path& path) {
  const std::int64_t count = TRY(database.run("PRAGMA application_id")).at(0).integer(0);
  if (count < read_commit_count(path) || count == INT32_MAX) return std::nullopt;
  return static_cast<std::int32_t>(count + 1);
}

// A later write version makes SQLite open the file read-only, and still call it sound.
bool has_our_write_version(sqlite3* handle) {
  constexpr int offset = 18;
  sqlite3_file* file = nullptr;
  sqlite3_file_control(handle, "main", SQLITE_FCNTL_FILE_POINTER, static_cast<void*>(&file));
  unsigned char version = 0;
  return file->pMethods->xRead(file, &version, 1, offset) == SQLITE_OK && version <= 2;
}

Row read_row(sqlite3_stmt* statement) {
  std::vector<Row::Cell> cells;
  for (int column = 0; column < sqlite3_column_count(statement); ++column) {
    if (sqlite3_column_type(statement, column) == SQLITE_INTEGER) {
      cells.emplace_back(static_cast<std::int64_t>(sqlite3_column_int64(statement, column)));
      continue;
    }
    const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement, column));
    cells.emplace_back(std::string(bytes, bytes + sqlite3_column_bytes(statement, column)));
  }
  return Row(std::move(cells));
}

}  // namespace

std::int64_t Row::integer(size_t column) const {
  const auto* value = std::get_if<std::int64_t>(&m_cells.at(column));
  return value != nullptr ? *value : 0;
}

std::string Row::text(size_t column) const {
  const auto* value = std::get_if<std::string>(&m_cells.at(column));
  return value != nullptr ? *value : std::string();
}

struct Database::Connection {
  fs::path path;
  std::chrono::milliseconds patience;
  std::chrono::milliseconds patience_with_own;
  Clock::time_point waiting_since;
  bool needs_turns = true;  // not while it has its turn, or is alone with a new file
  std::unique_ptr<sqlite3, decltype(&sqlite3_close_v2)> handle{nullptr, sqlite3_close_v2};
  std::map<std::string, Statement, std::less<>> statements;

  static int wait_for_lock(void* self, int attempt) {
    auto& connection = *static_cast<Connection*>(self);
    if (attempt == 0) connection.waiting_since = Clock::now();
    pause(attempt);
    return Clock::now() - connection.waiting_since < connection.patience ? 1 : 0;
  }

  // Repeats `attempt` while `must_wait` says that another Database is in its way.
  template <typename Attempt, typename Test>
  auto patiently(Attempt attempt, Test must_wait) {
    const auto deadline = Clock::now() + std::max(patience, patience_with_own);
    for (int count = 0;; ++count) {
      auto result = attempt();
      if (result || !must_wait(result.error())) return result;
      if (Clock::now() >= deadline) {
        patience_with_own = {};
        return result;
      }
      pause(count);
    }
  }

  // Does `work` while no other Database writes.
  template <typename Work>
  auto in_turn(Work work) -> decltype(work()) {
    if (!needs_turns || sqlite3_db_readonly(handle.get(), "main") == 1) return work();
    const auto turn = TRY(patiently([&] { return FileLock::try_acquire(lock_of(path)); },
                                    [](const Error& error) { return error.fault == Fault::busy; }));
    needs_turns = false;
    const std::unique_ptr<bool, void (*)(bool*)> restore(&needs_turns, [](bool* flag) { *flag = true; });
    return work();
  }

  tl::unexpected<Error> failure() const {
    const int code = sqlite3_errcode(handle.get());
    Fault fault = Fault::system;
    // The SQL is the program's own, so an error in it means that the schema is not what was written.
    if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB || code == SQLITE_ERROR) fault = Fault::damaged;
    if (code == SQLITE_BUSY || code == SQLITE_LOCKED) fault = Fault::busy;
    return fail(fault, "{}: {}", path.string(), sqlite3_errmsg(handle.get()));
  }

  // It does not wait for readers, because every writer would wait meanwhile.
  Result<bool> empty_log() {
    sqlite3_busy_handler(handle.get(), nullptr, nullptr);
    const int code =
        sqlite3_wal_checkpoint_v2(handle.get(), "main", SQLITE_CHECKPOINT_TRUNCATE, nullptr, nullptr);
    const auto outcome =
        code == SQLITE_OK || code == SQLITE_BUSY ? Result<bool>(code == SQLITE_OK) : failure();
    sqlite3_busy_handler(handle.get(), wait_for_lock, this);
    return outcome;
  }

  Result<Rows> read_rows(sqlite3_stmt* statement) const {
    Rows rows;
    for (int code = sqlite3_step(statement); code != SQLITE_DONE; code = sqlite3_step(statement)) {
      if (code != SQLITE_ROW) return failure();
      rows.push_back(read_row(statement));
    }
    return rows;
  }

  Result<sqlite3_stmt*> prepare(std::string_view sql) {
    if (const auto found = statements.find(sql); found != statements.end()) return found->second.get();
    sqlite3_stmt* statement = nullptr;
    if (sqlite3_prepare_v2(handle.get(), sql.data(), static_cast<int>(sql.size()), &statement, nullptr) !=
        SQLITE_OK) {
      return failure();
    }
    statements.emplace(sql, Statement(statement, sqlite3_finalize));
    return statement;
  }
};

Result<Database> Database::open(const fs::path& path, const DatabaseOptions& options) {
  if (!util::exists(path)) {
    if (!options.create) return fail(Fault::missing, "{} does not exist", path.string());
    TRY(create(path, options));
  }
  // SQLite would take it for a new one, and delete its log.
  if (std::error_code unknown; fs::is_empty(path, unknown))
    return fail(Fault::damaged, "{} is empty", path.string());
  Database database = TRY(connect(path, options));
  // A file of one version then has one layout, however it came to that version, which a repair can use.
  if (TRY(database.migrate(options.migrations))) std::ignore = database.execute("VACUUM");
  return database;
}

Result<Database> Database::in_memory(Migrations migrations) {
  Database database = TRY(connect(k_in_memory, {}));
  database.m_connection->needs_turns = false;
  TRY(database.migrate(migrations));
  return database;
}

// The file appears whole or not at all.
Result<> Database::create(const fs::path& path, const DatabaseOptions& options) {
  const FileLock lock = TRY(FileLock::acquire(lock_of(path)));
  if (util::exists(path)) return {};
  const fs::path fresh = path.string() + "-new";
  remove(path);
  remove(fresh);
  const File file =
      TRY(File::open(fresh, O_WRONLY | O_CREAT, 0600));  // the log and its index inherit this mode
  {
    Database database = TRY(connect(fresh, options));
    database.m_connection->needs_turns = false;
    TRY(database.run_script("PRAGMA journal_mode = OFF"));
    TRY(database.migrate(options.migrations));
    TRY(database.run_script("VACUUM; PRAGMA journal_mode = WAL"));
  }
  if (fsync(file.descriptor()) != 0 || rename(fresh.c_str(), path.c_str()) != 0)
    return fail_with_errno("create", path);
  remove(fresh);
  return {};
}

Result<Database> Database::connect(const fs::path& path, const DatabaseOptions& options) {
  auto connection = std::make_shared<Connection>();
  connection->path = path;
  connection->patience = options.patience;
  connection->patience_with_own = options.patience_with_own;
  sqlite3* handle = nullptr;
  const int code = sqlite3_open_v2(address_of(path).c_str(), &handle,
                                   SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | SQLITE_OPEN_URI, nullptr);
  connection->handle.reset(handle);
  if (code != SQLITE_OK) return connection->failure();
  sqlite3_busy_handler(handle, Connection::wait_for_lock, connection.get());
  sqlite3_db_config(handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
  sqlite3_wal_autocheckpoint(handle, 0);
  return Database(std::move(connection));
}

void Database::remove(const fs::path& path) {
  remove_log(path);
  unlink(path.c_str());
}

void Database::remove_log(const fs::path& path) {
  for (const char* suffix : {"-wal", "-shm", k_commit_count_suffix}) unlink((path.string() + suffix).c_str());
}

Result<size_t> Database::version() {
  return static_cast<size_t>(TRY(run("PRAGMA user_version")).at(0).integer(0));
}

Result<bool> Database::migrate(Migrations migrations) {
  // The first process to open the file indexes its log, and until then no other can read.
  const auto is_indexing_log = [&](const Error&) {
    return sqlite3_extended_errcode(m_connection->handle.get()) == SQLITE_BUSY_RECOVERY;
  };
  const size_t found = TRY(m_connection->patiently([&] { return version(); }, is_indexing_log));
  if (found == migrations.size()) return false;
  if (found > migrations.size()) {
    return fail(Fault::invalid, "{} has format {}, and this program knows only up to {}; upgrade it",
                m_connection->path.string(), found, migrations.size());
  }
  TRY(transaction(Sync::no, [&]() -> Result<> {
    const size_t first = TRY(version());  // another process may have been quicker
    if (first >= migrations.size()) return {};
    for (const char* step : migrations.subspan(first)) TRY(run_script(step));
    return run_script(fmt::format("PRAGMA user_version = {}", migrations.size()).c_str());
  }));
  return true;
}

Result<> Database::run_script(const char* sql) {
  if (sqlite3_exec(m_connection->handle.get(), sql, nullptr, nullptr, nullptr) != SQLITE_OK)
    return m_connection->failure();
  return {};
}

Result<Rows> Database::run(std::string_view sql, std::initializer_list<Value> values) {
  sqlite3_stmt* statement = TRY(m_connection->prepare(sql));
  const std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_reset)> reset(statement, sqlite3_reset);
  int index = 0;
  for (const auto& value : values) {
    if (bind_value(statement, ++index, value) != SQLITE_OK) return m_connection->failure();
  }
  if (sqlite3_stmt_readonly(statement) != 0) return m_connection->read_rows(statement);
  return m_connection->in_turn([&] { return m_connection->read_rows(statement); });
}

Result<> Database::transaction(Sync sync, const std::function<Result<>()>& work) {
  std::optional<std::int32_t> count;
  const auto commit = [&]() -> Result<> {
    TRY(work());
    if (sync == Sync::yes) count = TRY(next_count(*this, m_connection->path));
    if (count) TRY(run_script(fmt::format("PRAGMA application_id = {}", *count).c_str()));
    return run_script("COMMIT");
  };
  Result<> outcome = m_connection->in_turn([&]() -> Result<> {
    TRY(run_script("PRAGMA synchronous = OFF; BEGIN IMMEDIATE"));
    Result<> committed = commit();
    if (!committed) sqlite3_exec(m_connection->handle.get(), "ROLLBACK", nullptr, nullptr, nullptr);
    return committed;
  });
  if (outcome && sync == Sync::yes) outcome = sync_log();
  if (outcome && count) write_commit_count(m_connection->path, *count);
  return outcome;
}

// SQLite would sync before it lets go of the write lock, and every other writer would wait for the disk.
Result<> Database::sync_log() {
  sqlite3_file* log = nullptr;
  sqlite3_file_control(m_connection->handle.get(), "main", SQLITE_FCNTL_JOURNAL_POINTER,
                       static_cast<void*>(&log));
  if (log != nullptr && log->pMethods != nullptr &&
      log->pMethods->xSync(log, SQLITE_SYNC_NORMAL) == SQLITE_OK)
    return {};
  return util::fail_with_errno("sync", m_connection->path);
}

std::uintmax_t Database::log_size() const {
  std::error_code error;
  const auto size = fs::file_size(m_connection->path.string() + "-wal", error);
  return error ? 0 : size;
}

Result<> Database::checkpoint() {
  TRY(copy_and_empty_log());
  return {};
}

// SQLite before 3.51.3 has the WAL-reset bug: if a writer starts the log anew just as a checkpoint begins,
// the checkpoint marks the new frames as copied, and their commits are lost. Any kind of checkpoint can meet
// it, since those that want the write lock go on without it when it is taken. So there are two steps, and a
// new start of the log is impossible in both:
//
// 1. The slow copying and syncing happens while writers go on, but with a read transaction open. A
//    reader either holds the log in place, or
//    reads the file alone and so keeps the checkpoint from doing anything.
// 2. The log is emptied in the writers' turn. If nothing was written since step 1, that needs no sync.
Result<bool> Database::copy_and_empty_log() {
  Database reader = TRY(connect(m_connection->path, {.patience = m_connection->patience}));
  const auto commits_seen = [&]() -> Result<std::int64_t> {
    return TRY(reader.run("PRAGMA data_version")).at(0).integer(0);
  };
  for (int tries = 1;; ++tries) {
    TRY(reader.run_script("BEGIN; PRAGMA user_version"));
    const std::int64_t copied = TRY(commits_seen());
    TRY(run_script("PRAGMA synchronous = FULL; PRAGMA wal_checkpoint(PASSIVE)"));
    const auto is_empty = TRY(m_connection->in_turn([&]() -> Result<std::optional<bool>> {
      TRY(reader.run_script("COMMIT"));
      if (TRY(commits_seen()) != copied && tries < k_checkpoint_tries) return std::nullopt;
      return TRY(m_connection->empty_log());
    }));
    if (is_empty) return *is_empty;
  }
}

Result<> Database::check_integrity() {
  const std::string verdict = TRY(run("PRAGMA integrity_check(1)")).at(0).text(0);
  if (verdict != "ok") return fail(Fault::damaged, "{}: {}", m_connection->path.string(), verdict);
  if (!has_our_write_version(m_connection->handle.get()))
    return fail(Fault::damaged, "{}: its header is garbled", m_connection->path.string());
  const std::int64_t committed = read_commit_count(m_connection->path);  // first, since others go on writing
  if (TRY(run("PRAGMA application_id")).at(0).integer(0) < committed)
    return fail(Fault::damaged, "{}: its latest writes are missing, as after damage to its log",
                m_connection->path.string());
  return {};
}

Result<> Database::execute(std::string_view sql, std::initializer_list<Value> values) {
  TRY(run(sql, values));
  return {};
}

Result<> Database::scrub() {
  TRY(m_connection->in_turn([&] { return run_script("VACUUM"); }));
  const auto empty_log = [&]() -> Result<> {
    if (TRY(copy_and_empty_log())) return {};
    return fail(Fault::busy, "{} is in use, so its log could not be emptied", m_connection->path.string());
  };
  return m_connection->patiently(empty_log, [](const Error& error) { return error.fault == Fault::busy; });
}

}  // namespace bellek::util
