#include <gmock/gmock.h>

#include <array>

#include "support/scratch.hpp"
#include "util/atomic_file.hpp"
#include "util/cache_file.hpp"
#include "util/database.hpp"
#include "util/hash.hpp"
#include "util/paths.hpp"
#include "util/sections.hpp"

namespace bellek::util {
namespace {

using test::must;

TEST(AtomicFile, WithoutACommitNothingChanges) {
  const test::Scratch scratch;
  const auto path = scratch.write("file", "old");
  must(must(AtomicFile::create(path)).write("new"));
  EXPECT_EQ(scratch.read("file"), "old");
  EXPECT_EQ(std::distance(fs::directory_iterator(scratch.root()), {}), 1);
}

TEST(AtomicFile, KeepsALinkAndTheMode) {
  const test::Scratch scratch;
  const auto mode = fs::perms::owner_read | fs::perms::owner_write | fs::perms::group_read;
  fs::permissions(scratch.write("target", "old"), mode);
  fs::create_symlink("target", scratch / "link");
  must(write_file(scratch / "link", "new"));
  EXPECT_TRUE(fs::is_symlink(scratch / "link"));
  EXPECT_EQ(scratch.read("target"), "new");
  EXPECT_EQ(fs::status(scratch / "target").permissions(), mode);
}

TEST(AtomicFile, IsNotWrittenOverWhatAnotherWroteMeanwhile) {
  const test::Scratch scratch;
  const auto path = scratch.write("file", "old");
  auto file = must(AtomicFile::create(path, {.hash_before = hash("old")}));
  must(file.write("ours"));
  scratch.write("file", "theirs");
  EXPECT_EQ(file.commit().error().fault, Fault::busy);
  EXPECT_EQ(scratch.read("file"), "theirs");
}

TEST(CacheFile, IsReadOnlyUnderItsKey) {
  const test::Scratch scratch;
  save_cache(scratch / "a", 1, "bytes");
  EXPECT_EQ(load_cache(scratch / "a", 1)->bytes, "bytes");
  EXPECT_FALSE(load_cache(scratch / "a", 2));
}

TEST(Sections, MixWithFieldsAndNoticeACut) {
  SectionWriter writer;
  writer(std::vector<std::string>{"a", "bc"}, 7);
  writer.add(std::string("in place"));
  for (size_t size = 0; size <= writer.bytes().size(); ++size) {
    SectionReader reader(writer.bytes().substr(0, size));
    std::vector<std::string> texts;
    int number = 0;
    reader(texts, number);
    const bool is_same = reader.next_text() == "in place" && number == 7 && texts.back() == "bc";
    EXPECT_EQ(is_same, size == writer.bytes().size());
    EXPECT_EQ(reader.ok(), is_same);
  }
}

TEST(Paths, JoinAndMatch) {
  EXPECT_EQ(join_path("a/b", "../../../c/./d"), "../c/d");
  EXPECT_TRUE(path_matches("app/[id]/*.ts", "app/[id]/page.ts"));
  EXPECT_FALSE(path_matches("app/*.ts", "app/x/page.ts"));
  EXPECT_FALSE(is_under("apple", "app"));
}

TEST(FileLock, HasOneHolderAtATime) {
  const test::Scratch scratch;
  {
    const auto held = must(FileLock::acquire(scratch / "lock"));
    EXPECT_EQ(FileLock::try_acquire(scratch / "lock").error().fault, Fault::busy);
  }
  EXPECT_TRUE(FileLock::try_acquire(scratch / "lock"));
}

TEST(StringTable, FindsWhatWasWrittenAndNoticesACut) {
  StringTableBuilder builder;
  for (std::uint32_t id = 0; id < 500; ++id) EXPECT_EQ(builder.add(std::to_string(id)), id);
  SectionWriter writer;
  builder.write(writer);
  SectionReader reader(writer.bytes());
  const StringTable table(reader);
  EXPECT_EQ(table.find("499"), 499U);
  EXPECT_EQ(table.find("500"), std::nullopt);

  SectionReader cut(writer.bytes().substr(0, writer.bytes().size() - 1));
  EXPECT_EQ(StringTable(cut).find("499"), std::nullopt);
  EXPECT_FALSE(cut.ok());
}

constexpr std::array k_migrations = {"CREATE TABLE t(a); INSERT INTO t VALUES ('kept')",
                                     "ALTER TABLE t ADD b DEFAULT 7"};

TEST(Database, MigratesForwardAndRefusesToGoBack) {
  const test::Scratch scratch;
  const auto first = std::span(k_migrations).first(1);
  must(Database::open(scratch / "db", {first}));
  const Row row = must(must(Database::open(scratch / "db", {k_migrations})).run("SELECT a, b FROM t")).at(0);
  EXPECT_EQ(row.text(0), "kept");
  EXPECT_EQ(row.integer(1), 7);
  EXPECT_THAT(Database::open(scratch / "db", {first}).error().message, testing::HasSubstr("has format 2"));
}

TEST(Database, AFailedTransactionLeavesNoTrace) {
  const test::Scratch scratch;
  auto database = must(Database::open(scratch / "db", {k_migrations}));
  EXPECT_FALSE(database.transaction(Database::Sync::no, [&]() -> Result<> {
    TRY(database.run("DELETE FROM t"));
    return fail(Fault::invalid, "no");
  }));
  EXPECT_EQ(must(database.run("SELECT a FROM t")).size(), 1U);
}

}  // namespace
}  // namespace bellek::util
