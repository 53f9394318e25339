#include "code/linked.hpp"

namespace bellek::code {
namespace {

TEST(Go, ResolvesModulesPackagesAndReceivers) {
  const Linked found(
      {{"go.work", "use ./app\nuse ./lib\n"},
       {"lib/go.mod", "module example.com/lib/v2 // why\n"},
       {"lib/go-db/a.go",
        "package db\ntype base struct{}\ntype Pool struct{ base }\nfunc Open() (*Pool, error) {}"},
       {"lib/go-db/b.go", "package db\nfunc (p *Pool) Lease(n int) error {\n}\nfunc (b base) Drain() {}"},
       {"lib/go-db/b_test.go", "package db\nfunc TestIt() { Open() }"},
       {"app/go.mod", "module example.com/app\n"},
       {"app/errors/e.go", "package errors\nfunc Wrap() {}"},
       {"app/main.go", R"(package main
import ("example.com/lib/v2/go-db"; "github.com/pkg/errors")
func main() { db, err := db.Open(); db.Lease(1); db.Drain(); errors.Wrap(err) }
)"}});
  EXPECT_THAT(found.definitions, IsSupersetOf({"Pool.Lease:2 func (p *Pool) Lease(n int) error"}));
  EXPECT_EQ(found.imports, (Lines{"app/main.go > lib/go-db/a.go", "app/main.go > lib/go-db/b.go"}));
  EXPECT_EQ(found.calls,
            (Lines{"app/main.go > lib/go-db/a.go#Open", "app/main.go > lib/go-db/b.go#Pool.Lease",
                   "app/main.go > lib/go-db/b.go#base.Drain", "lib/go-db/b_test.go > lib/go-db/a.go#Open"}));
}

TEST(Rust, AModuleMayBeginLikeSuper) {
  const Linked found(
      {{"Cargo.toml", "[package]\nname = 'app'\n[dependencies]\nsupervisor.path = 'supervisor'\n"},
       {"supervisor/Cargo.toml", "[package]\nname = 'supervisor'\n"},
       {"supervisor/src/lib.rs", "pub struct Child;"},
       {"src/main.rs", "mod tests { use supervisor::Child; }"}});
  EXPECT_THAT(found.imports, testing::Contains("src/main.rs > supervisor/src/lib.rs"));
}

TEST(Rust, ResolvesCratesModulesAndMacros) {
  const Linked found(
      {{"core/Cargo.toml", "[package]\nname = 'my-core'\n"},
       {"core/src/lib.rs", "mod pool;\npub use pool::*;\n"},
       {"core/src/pool.rs",
        "pub struct Pool;\nimpl Pool {\n  pub fn new() -> Self { Pool }\n  pub fn lease(&self) {}\n}"},
       {"log/Cargo.toml", "[package]\nname = 'log'\n"},
       {"log/src/lib.rs", "pub fn flush() {}"},
       {"app/Cargo.toml",
        "[package]\nname = 'app'\n[dependencies]\nlog = '1'\nbase = { path = '../core', package = 'my-core' "
        "}"},
       {"app/src/main.rs", "mod a;\n#[path = \"odd.rs\"]\nmod c;\nfn top() {}"},
       {"app/src/odd.rs", "pub fn odd() -> u8 {}"},
       {"app/src/a.rs", "mod b;\nfn mid() {}"},
       {"app/src/a/b.rs", R"(use base::{Pool as P};
use crate::c::{self};
fn f() { let p = P::new(); p.lease(); log::flush(); super::super::top(); assert_eq!(c::odd(), 1); }
mod tests { use super::super::*; fn t() { mid() } }
)"}});
  EXPECT_THAT(found.definitions, IsSupersetOf({"Pool.new:3 pub fn new() -> Self"}));
  EXPECT_THAT(found.imports,
              IsSupersetOf({"app/src/a/b.rs > core/src/lib.rs", "app/src/main.rs > app/src/odd.rs",
                            "app/src/a.rs > app/src/a/b.rs"}));
  EXPECT_EQ(found.calls,
            (Lines{"app/src/a/b.rs > core/src/pool.rs#Pool.new",
                   "app/src/a/b.rs > core/src/pool.rs#Pool.lease", "app/src/a/b.rs > app/src/main.rs#top",
                   "app/src/a/b.rs > app/src/odd.rs#odd", "app/src/a/b.rs > app/src/a.rs#mid"}));
}

TEST(C, CallsGoThroughIncludedPrototypes) {
  const Linked found(
      {{"compile_commands.json",
        R"([{"directory": "/project/build", "file": "../main.c", "command": "cc -I ../two -c"}])"},
       {"one/db.h", "int db_open(void);"},
       {"two/db.h", "#define MAX(a) a\ntypedef struct { int n; } Db;\nint *db_open(const char *name);"},
       {"two/db.c",
        "#include \"db.h\"\nstatic int read(void) {}\nint *db_open(const char *name)\n{\n}\nint puts(void) "
        "{}"},
       {"compat/time.h", ""},
       {"main.c",
        "#include <time.h>\n#include \"db.h\"\nint main(void) { db_open(MAX(1)); read(); puts(); }"}});
  EXPECT_THAT(found.definitions, IsSupersetOf({"db_open:3 int *db_open(const char *name)",
                                               "Db:2 typedef struct { int n; } Db;"}));
  EXPECT_EQ(found.imports, (Lines{"main.c > two/db.h", "two/db.c > two/db.h"}));
  EXPECT_EQ(found.calls, (Lines{"main.c > two/db.c#db_open", "main.c > two/db.h#MAX"}));
}

TEST(Cpp, ResolvesNamespacesAndMembers) {
  const Linked found(
      {{"src/db/pool.hpp",
        "namespace a::db {\nclass Pool { public: int lease() const; };\nPool open();\nvoid sort();\n}"},
       {"src/db/pool.cpp",
        "#include \"db/pool.hpp\"\nnamespace a::db {\nint Pool::lease() const { return 1; }\nPool open() "
        "{}\nvoid sort() {}\n}"},
       {"src/main.cpp",
        "#include \"db/pool.hpp\"\nnamespace a { void f() { auto pool = a::db::open(); pool.lease(); "
        "std::sort(); } }"}});
  EXPECT_THAT(found.definitions, IsSupersetOf({"Pool.lease:3 int Pool::lease() const"}));
  EXPECT_EQ(found.calls,
            (Lines{"src/main.cpp > src/db/pool.cpp#open", "src/main.cpp > src/db/pool.cpp#Pool.lease"}));
}

TEST(Java, UsingATypeImportsIt) {
  const Linked found(
      {{"a/Base.java", "package a;\npublic class Base { protected Pool pool; void log() {} }"},
       {"a/Pool.java", "package a;\npublic class Pool {\n  @Deprecated\n  public b.Lease lease(int n) {}\n}"},
       {"a/List.java", "package a; class List { void sort() {} }"},
       {"b/Lease.java",
        "package b; public class Lease { public void end() {} public static void check() {} }"},
       {"b/Other.java", "package b; public class Other {}"},
       {"a/App.java", R"(package a;
import b.*;
import java.util.List;
import static b.Lease.check;
class App extends Base { void run(List<Other> all) { all.sort(); pool.lease(1).end(); log(); check(); } })"}});
  EXPECT_THAT(found.definitions, IsSupersetOf({"Pool.lease:4 public b.Lease lease(int n)"}));
  EXPECT_THAT(found.imports, IsSupersetOf({"a/App.java > a/Base.java", "a/App.java > b/Other.java",
                                           "a/App.java > b/Lease.java"}));
  EXPECT_EQ(found.imports.count("a/App.java > a/List.java"), 0);
  EXPECT_EQ(found.calls,
            (Lines{"a/App.java > a/Pool.java#Pool.lease", "a/App.java > b/Lease.java#Lease.end",
                   "a/App.java > a/Base.java#Base.log", "a/App.java > b/Lease.java#Lease.check"}));
}

TEST(Kotlin, SharesPackagesWithJava) {
  const Linked found(
      {{"Old.java", "package a; public class Old { public static void legacy() {} }"},
       {"Pool.kt",
        "package b\nclass Pool {\n  fun lease(n: Int): Int = 1\n  companion object {\n    fun make(): Pool = "
        "Pool()\n  }\n}\nfun top() {}\n"},
       {"App.kt",
        "package a\nimport b.Pool as P\nimport b.*\nclass App(val pool: P) {\n  fun run() {\n"
        "    val other = P.make()\n    other.lease(1)\n    top()\n    Old.legacy()\n  }\n}\n"}});
  EXPECT_THAT(found.definitions, IsSupersetOf({"Pool.lease:3 fun lease(n: Int): Int"}));
  EXPECT_EQ(found.imports, (Lines{"App.kt > Old.java", "App.kt > Pool.kt"}));
  EXPECT_EQ(found.calls, (Lines{"App.kt > Pool.kt#Pool.make", "App.kt > Pool.kt#Pool.lease",
                                "App.kt > Pool.kt#top", "App.kt > Old.java#Old.legacy"}));
}

TEST(CSharp, ResolvesUsingsAndPartialClasses) {
  const Linked found(
      {{"Usings.cs", "global using Shop.Db;"},
       {"Pool.cs", "namespace Shop.Db;\npublic partial class Pool {\n  public int Lease(int n) => 1;\n}"},
       {"Pool2.cs", "namespace Shop.Db { partial class Pool { public void Drain() {} } }"},
       {"Log.cs", "namespace Shop { static class Log { public static void Note() {} } }"},
       {"Decoy.cs", "namespace Other { class Console { public static void Beep() {} } }"},
       {"App.cs",
        "using System;\nnamespace Shop.Web;\nclass App { Pool pool; void Run() { this.pool.Lease(1); "
        "pool?.Drain(); Log.Note(); Console.Beep(); } }"}});
  EXPECT_THAT(found.definitions, IsSupersetOf({"Pool.Lease:3 public int Lease(int n)"}));
  EXPECT_THAT(found.imports, IsSupersetOf({"App.cs > Pool.cs", "App.cs > Log.cs"}));
  EXPECT_EQ(found.calls, (Lines{"App.cs > Pool.cs#Pool.Lease", "App.cs > Pool2.cs#Pool.Drain",
                                "App.cs > Log.cs#Log.Note"}));
}

TEST(Swift, SeesItsTargetAndWhatItImports) {
  const Linked found(
      {{"Sources/Db/Pool.swift", "public class Pool {\n  public func lease(_ n: Int) -> Int { 1 }\n}"},
       {"Sources/Db/More.swift", "extension Pool { func drain() {} }"},
       {"Sources/Else/Print.swift", "func print() {}"},
       {"Sources/App/Log.swift", "func note() {}"},
       {"Sources/App/App.swift",
        "import Db\nfunc run() {\n  let pool = Pool()\n  pool.lease(1)\n  pool.drain()\n  note()\n  "
        "print()\n}"}});
  EXPECT_THAT(found.definitions, IsSupersetOf({"Pool.lease:2 public func lease(_ n: Int) -> Int"}));
  EXPECT_EQ(found.calls, (Lines{"Sources/App/App.swift > Sources/Db/Pool.swift#Pool",
                                "Sources/App/App.swift > Sources/Db/Pool.swift#Pool.lease",
                                "Sources/App/App.swift > Sources/Db/More.swift#Pool.drain",
                                "Sources/App/App.swift > Sources/App/Log.swift#note"}));
}

}  // namespace
}  // namespace bellek::code
