// How a database's writers, readers and checkpoints get along.

#include "util/database.hpp"

#include <gmock/gmock.h>
#include <sqlite3.h>

#include <future>
#include <thread>

#include "support/scratch.hpp"

namespace bellek::util {
namespace {

using namespace std::chrono_literals;
using test::must;

constexpr std::array k_schema = {"CREATE TABLE t(a); CREATE TABLE u(a)"};

// A connection that knows nothing of turns, as another program's would be.
class Stranger {
 public:
  explicit Stranger(const fs::path& path) {
    sqlite3* handle = nullptr;
    sqlite3_open(path.c_str(), &handle);
    m_handle.reset(handle);
    sqlite3_db_config(handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
  }
  void run(const char* sql) {
    ASSERT_EQ(sqlite3_exec(m_handle.get(), sql, nullptr, nullptr, nullptr), SQLITE_OK);
  }

 private:
  std::unique_ptr<sqlite3, decltype(&sqlite3_close)> m_handle{nullptr, sqlite3_close};
};

std::int64_t rows_in(Database& database, std::string_view table) {
  return must(database.run(fmt::format("SELECT count(*) FROM {}", table))).at(0).integer(0);
}

// A checkpoint drops its memory map right after it has read the log's header. That is the window of SQLite's
// WAL-reset bug. Replacing two methods of the file lets a test act there, and again while pages are copied.
struct Window {
  static inline const sqlite3_io_methods* own_methods;
  static inline sqlite3_io_methods methods;
  static inline std::function<void()> at_start;
  static inline std::function<void()> while_copying;

  static int install(sqlite3* handle, char** /*error*/, const sqlite3_api_routines* /*api*/) {
    sqlite3_file* file = nullptr;
    sqlite3_file_control(handle, "main", SQLITE_FCNTL_FILE_POINTER, static_cast<void*>(&file));
    own_methods = std::exchange(file->pMethods, &methods);
    methods = *own_methods;
    methods.xUnfetch = [](sqlite3_file* self, sqlite3_int64 offset, void* page) {
      if (at_start) std::exchange(at_start, nullptr)();
      return own_methods->xUnfetch(self, offset, page);
    };
    methods.xWrite = [](sqlite3_file* self, const void* bytes, int size, sqlite3_int64 offset) {
      if (while_copying) std::exchange(while_copying, nullptr)();
      return own_methods->xWrite(self, bytes, size, offset);
    };
    return SQLITE_OK;
  }

  static Database open(const fs::path& path) {
    sqlite3_auto_extension(reinterpret_cast<void (*)()>(install));
    auto database = must(Database::open(path, {k_schema}));
    sqlite3_reset_auto_extension();
    return database;
  }
};

TEST(Database, CommitsThatLandDuringACheckpointAreKept) {
  const test::Scratch scratch;
  auto writer = must(Database::open(scratch / "db", {k_schema}));
  auto checkpointer = Window::open(scratch / "db");
  EXPECT_EQ(rows_in(checkpointer, "t"), 0);  // loading the schema later would refresh its view of the log
  must(writer.execute("PRAGMA synchronous = OFF"));
  for (int row = 0; row < 20; ++row) must(writer.execute("INSERT INTO t VALUES (1)"));
  // With all of the log copied, the next writer starts it anew.
  Stranger(scratch / "db").run("PRAGMA user_version; PRAGMA wal_checkpoint(PASSIVE)");

  Window::at_start = Window::while_copying = [&] { must(writer.execute("INSERT INTO u VALUES (1)")); };
  must(checkpointer.checkpoint());

  EXPECT_FALSE(Window::at_start || Window::while_copying) << "a write was never made";
  EXPECT_EQ(checkpointer.log_size(), 0U);
  auto later = must(Database::open(scratch / "db", {k_schema}));
  EXPECT_EQ(rows_in(later, "t"), 20);
  EXPECT_EQ(rows_in(later, "u"), 2);
  must(later.check_integrity());
}

TEST(Database, NeitherWritingNorClosingCheckpoints) {
  const test::Scratch scratch;
  must(Database::open(scratch / "db", {k_schema}));
  const std::string before = scratch.read("db");
  // SQLite would checkpoint by itself after 1,000 pages.
  must(must(Database::open(scratch / "db", {k_schema})).execute("INSERT INTO t VALUES (zeroblob(6000000))"));
  EXPECT_TRUE(scratch.read("db") == before);
}

TEST(Database, ACheckpointLeavesTheLogToAReaderAndDoesNotWaitForIt) {
  const test::Scratch scratch;
  auto database = must(Database::open(scratch / "db", {k_schema, 1h}));
  must(database.execute("INSERT INTO t VALUES (1)"));
  Stranger reader(scratch / "db");
  reader.run("BEGIN; SELECT * FROM t");
  must(database.checkpoint());
  EXPECT_GT(database.log_size(), 0U);
  reader.run("COMMIT");
  must(database.checkpoint());
  EXPECT_EQ(database.log_size(), 0U);
}

TEST(Database, AnImpatientWriterWaitsForOneOfItsOwnButNotForAStranger) {
  const test::Scratch scratch;
  auto slow = must(Database::open(scratch / "db", {k_schema}));
  auto impatient = must(
      Database::open(scratch / "db", {.migrations = k_schema, .patience = 0ms, .patience_with_own = 1h}));
  std::future<Result<>> written;
  must(slow.transaction(Database::Sync::no, [&] {
    written = std::async(std::launch::async, [&] { return impatient.execute("INSERT INTO t VALUES (1)"); });
    EXPECT_EQ(written.wait_for(100ms), std::future_status::timeout);
    return Result<>();
  }));
  must(written.get());

  Stranger stranger(scratch / "db");
  stranger.run("BEGIN IMMEDIATE");
  EXPECT_EQ(impatient.execute("INSERT INTO t VALUES (2)").error().fault, Fault::busy);
}

TEST(Database, TheLogIsNotEmptiedDuringAnotherWritersTurn) {
  const test::Scratch scratch;
  auto database = must(Database::open(scratch / "db", {k_schema, 0ms}));
  must(database.execute("INSERT INTO t VALUES (1)"));
  const auto turn = must(FileLock::acquire(scratch / "db-lock"));
  EXPECT_EQ(database.checkpoint().error().fault, Fault::busy);
  EXPECT_GT(database.log_size(), 0U);
}

}  // namespace
}  // namespace bellek::util
