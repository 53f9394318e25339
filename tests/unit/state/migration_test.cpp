// A later version adds a migration. What an earlier one stored must then open, check and repair.

#include <gmock/gmock.h>

#include "state/queue.hpp"
#include "state/salvage.hpp"
#include "support/scratch.hpp"

namespace bellek::state {
namespace {

using test::must;
using testing::ElementsAre;
using testing::IsEmpty;
using util::Database;

constexpr size_t k_page_bytes = 4096;

class Migration : public testing::Test {
 protected:
  Migration() {
    later.push_back(
        "ALTER TABLE learnings ADD COLUMN weight INTEGER DEFAULT 1; UPDATE learnings SET weight = 7;"
        "CREATE TABLE asks(path TEXT PRIMARY KEY, text TEXT); CREATE INDEX asks_by_text ON asks(text)");
    auto database = must(open(scratch.root(), Caller::command));
    // It fills pages, so that the new table does not land where it would in a new file.
    must(Queue(database).add({"a1", std::string(10 * k_page_bytes, 'x'), "test"}));
    must(database.checkpoint());
  }

  Database open_later() const { return must(Database::open(database_path(scratch.root()), {later})); }

  void migrate_and_add_an_ask() const {
    Database database = open_later();
    must(database.execute("INSERT INTO asks VALUES ('a.md', 'why?')"));
    must(database.checkpoint());
  }

  void overwrite(size_t at, std::string_view bytes) const {
    scratch.write("state.db", scratch.read("state.db").replace(at, bytes.size(), bytes));
  }

  // Checks the database, and returns what it holds.
  std::vector<std::string> contents() const {
    Database database = open_later();
    must(check_whole(database, later));
    std::vector<std::string> texts;
    for (const auto& row :
         must(database.run("SELECT id || ':' || weight FROM learnings UNION ALL SELECT text FROM asks")))
      texts.push_back(row.text(0));
    return texts;
  }

  test::Scratch scratch;
  std::vector<const char*> later{migrations().begin(), migrations().end()};
};

TEST_F(Migration, KeepsTheRowsAndShutsOutTheEarlierVersion) {
  migrate_and_add_an_ask();
  EXPECT_THAT(contents(), ElementsAre("a1:7", "why?"));
  EXPECT_EQ(open(scratch.root(), Caller::command).error().fault, Fault::invalid);
}

TEST_F(Migration, ThatFailsChangesNothing) {
  later.push_back("DELETE FROM learnings; SELECT * FROM nowhere");
  EXPECT_FALSE(Database::open(database_path(scratch.root()), {later}));
  auto database = must(open(scratch.root(), Caller::command));
  must(check_whole(database));
  EXPECT_EQ(must(Queue(database).size()), 1);
}

TEST_F(Migration, LeavesAFileThatIsRepairedAfterDamageToItsHeader) {
  migrate_and_add_an_ask();
  overwrite(0, std::string(100, 'x'));
  EXPECT_THAT(must(salvage(scratch.root(), later)).incomplete, IsEmpty());
  EXPECT_THAT(contents(), ElementsAre("a1:7", "why?"));
}

TEST_F(Migration, LeavesAFileThatIsRepairedAfterTheLossOfItsSchema) {
  migrate_and_add_an_ask();
  overwrite(0, std::string(k_page_bytes, '\0'));
  EXPECT_THAT(must(salvage(scratch.root(), later)).incomplete, IsEmpty());
  EXPECT_THAT(contents(), ElementsAre("a1:7", "why?"));
}

TEST_F(Migration, LeavesAFileInWhichAGarbledColumnIsNoticed) {
  migrate_and_add_an_ask();
  overwrite(scratch.read("state.db").rfind("weight"), "h");
  {
    Database database = open_later();
    EXPECT_EQ(check_whole(database, later).error().fault, Fault::damaged);
  }
  must(salvage(scratch.root(), later));
  EXPECT_THAT(contents(), ElementsAre("a1:7", "why?"));
}

TEST_F(Migration, IsAppliedToTheRowsOfAFileThatWasDamagedBefore) {
  overwrite(0, "garbled");
  must(salvage(scratch.root(), later));
  EXPECT_THAT(contents(), ElementsAre("a1:7"));
}

}  // namespace
}  // namespace bellek::state
