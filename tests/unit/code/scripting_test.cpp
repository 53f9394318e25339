#include "code/linked.hpp"

namespace bellek::code {
namespace {

TEST(Python, FollowsAliasesReExportsAndTypes) {
  const Linked found({{"pyproject.toml", "[broken"},
                      {"src/shop/__init__.py", "from .db import *\n"},
                      {"src/shop/db.py", R"(class Base:
    def close_all(self): pass
class Pool(Base):
    @staticmethod
    def lease(a,
              b=1) -> int:  # why
        return 1
def connect() -> Pool: pass
def dumps(): pass
def hidden(): pass
)"},
                      {"src/shop/json.py", "def loads(): pass\n"},
                      {"src/shop/late.py", "def later(): pass\n"},
                      {"tests/test_db.py", R"(import shop.db, json
from shop import connect as open_db
from json import dumps
def test(hidden):
    from shop.late import later
    pool = open_db()
    pool.lease(1), shop.db.Pool().close_all()
    dumps(), json.loads(), hidden(), later()
)"}});
  EXPECT_THAT(found.definitions,
              IsSupersetOf({"Pool.lease:5 def lease(a, b=1) -> int", "Pool:3 class Pool(Base)"}));
  EXPECT_EQ(found.imports,
            (Lines{"src/shop/__init__.py > src/shop/db.py", "tests/test_db.py > src/shop/__init__.py",
                   "tests/test_db.py > src/shop/db.py", "tests/test_db.py > src/shop/late.py"}));
  EXPECT_EQ(found.calls,
            (Lines{"tests/test_db.py > src/shop/db.py#connect", "tests/test_db.py > src/shop/db.py#Pool",
                   "tests/test_db.py > src/shop/db.py#Pool.lease",
                   "tests/test_db.py > src/shop/db.py#Base.close_all",
                   "tests/test_db.py > src/shop/late.py#later"}));
  EXPECT_EQ(found.unresolved, 1);
}

TEST(Python, GuessesOnlyWhereOneMethodFits) {
  const Linked found({{"a.py", "class A:\n  def rare(self): pass\n  def twice(self): pass\n"},
                      {"b.py", "class B:\n  def twice(self): pass\n"},
                      {"c.py", "def f(x):\n  twice()\n  x.rare()\n  x.twice()\n  ''.rare()\n"}});
  EXPECT_EQ(found.calls, Lines{"c.py > a.py#A.rare ?"});
  EXPECT_EQ(found.unresolved, 1);
}

TEST(Python, ImportsInARingEnd) {
  const Linked found({{"a.py", "from b import *\nfrom b import x\nclass A(B): pass\nx(); y(); A().z()\n"},
                      {"b.py", "from a import *\nfrom a import x\nclass B(A): pass\n"}});
  EXPECT_EQ(found.imports, (Lines{"a.py > b.py", "b.py > a.py"}));
  EXPECT_EQ(found.calls, Lines{});
}

TEST(TypeScript, ResolvesThroughConfigsAndWorkspaces) {
  const Linked found(
      {{"base.json", R"({"compilerOptions": {"paths": {"@lib/*": ["none/*", "lib/*"],}, /* why */}})"},
       {"web/tsconfig.json", R"({"extends": ["../base"]})"},
       {"web/package.json", R"({"imports": {"#own": "./own.js"}})"},
       {"ui/package.json",
        R"({"name": "@a/ui", "exports": {".": {"import": "./dist/esm/index.js"}, "./x/*": "./parts/*.ts"}})"},
       {"ui/src/index.ts", "export * from './inner'; export { default as Card } from './card.js'"},
       {"ui/src/inner.ts", "export const show = (a: number): void => {\n}\nexport function merge() {}"},
       {"ui/src/card.tsx", "export default function card() { return <div/> }"},
       {"ui/parts/y.ts", "export class Y { run() {} }"},
       {"lib/z.ts", "export function z() {}"},
       {"web/own.js", "export function own() {}"},
       {"web/app.tsx", R"(import * as ui from '@a/ui'
import { Card } from '@a/ui'
import { Y } from '@a/ui/x/y'
import { z as zed } from '@lib/z'
import { own } from '#own'
import { merge } from 'lodash'
class App { constructor(private y: Y) {} go({ zed }) { this.y.run(); zed(); } }
ui.show(1); merge(); own(); const c = <Card />
)"}});
  EXPECT_THAT(found.definitions,
              IsSupersetOf({"show:1 export const show = (a: number): void =>", "Y.run:1 run()"}));
  EXPECT_THAT(found.imports, IsSupersetOf({"web/app.tsx > ui/src/index.ts", "web/app.tsx > lib/z.ts"}));
  EXPECT_EQ(found.calls, (Lines{"web/app.tsx > ui/src/inner.ts#show", "web/app.tsx > ui/src/card.tsx#card",
                                "web/app.tsx > ui/parts/y.ts#Y.run", "web/app.tsx > web/own.js#own"}));
}

TEST(TypeScript, ABarrelPassesOnOnlyWhatIsExported) {
  const Linked found({{"a.ts", "export function run() {}"},
                      {"b.ts", "function run() {}"},
                      {"c.ts", "export function run() {}"},
                      {"index.ts", "import { run } from './c'\nexport * from './a'\nexport * from './b'"},
                      {"main.ts", "import { run } from '.'\nrun()"}});
  EXPECT_EQ(found.calls, Lines{"main.ts > a.ts#run"});
}

TEST(JavaScript, ReadsCommonJs) {
  const Linked found(
      {{"a.js", "function one() {}\nmodule.exports = { uno: one }\nexports.two = function () {}"},
       {"b.js", "module.exports = function three() {}"},
       {"c/index.js", "export const api = { four() {}, five: () => 1 }"},
       {"main.js", R"(const { uno } = require('./a'), a = require('./a'), b = require('./b')
uno(); a.two(); b()
async function f() { const { api } = await import('./c'); api.four(); api.five() }
)"}});
  EXPECT_EQ(found.calls, (Lines{"main.js > a.js#one", "main.js > a.js#two", "main.js > b.js#three",
                                "main.js > c/index.js#api.four", "main.js > c/index.js#api.five"}));
}

TEST(VueAndSvelte, ReadsTheScriptsWhereTheyStand) {
  const Linked found(
      {{"A.vue",
        "<template>\n<p>no()</p></template>\n<script setup lang=\"ts\" generic=\"T extends X<Y>\">\n"
        "import { f } from './f'\nfunction g(a: T) { f() }\n</script>"},
       {"B.svelte", "<script>import A from './A.vue'</script>\n{no()}"},
       {"f.ts", "export function f() {}\nexport function no() {}"}});
  EXPECT_THAT(found.definitions, IsSupersetOf({"g:5 function g(a: T)"}));
  EXPECT_EQ(found.imports, (Lines{"A.vue > f.ts", "B.svelte > A.vue"}));
  EXPECT_EQ(found.calls, Lines{"A.vue > f.ts#f"});
}

TEST(Ruby, FindsConstantsAndMixins) {
  const Linked found({{"lib/shop/cart.rb",
                       "module Shop\n  class Cart\n    def total(tax = 0)\n      1\n    end\n  end\nend\n"},
                      {"lib/log.rb", "module Log\n  def note(x)\n  end\nend\n"},
                      {"json.rb", ""},
                      {"app.rb", R"(require 'shop/cart'
require 'json'
require_relative 'lib/log'
class App
  include Log
  def run
    cart = Shop::Cart.new
    note cart.total
  end
end
)"}});
  EXPECT_THAT(found.definitions, IsSupersetOf({"Cart.total:3 def total(tax = 0)"}));
  EXPECT_EQ(found.imports, (Lines{"app.rb > lib/log.rb", "app.rb > lib/shop/cart.rb"}));
  EXPECT_EQ(found.calls, (Lines{"app.rb > lib/shop/cart.rb#Shop.Cart", "app.rb > lib/shop/cart.rb#Cart.total",
                                "app.rb > lib/log.rb#Log.note"}));
}

TEST(Php, ResolvesNamespacesAndProperties) {
  const Linked found({{"Cart.php",
                       "<?php\nnamespace App\\Shop;\nclass Cart {\n  public function total(): int {}\n  "
                       "static function make() {}\n}\nfunction tax() {}"},
                      {"Request.php", "<?php namespace App; class Request { function input() {} }"},
                      {"helpers.php", "<?php function money() {}"},
                      {"Web.php", R"(<?php
namespace App;
use App\Shop\{Cart as Basket};
use Symfony\Request;
require_once __DIR__ . '/helpers.php';
class Web {
  function __construct(private Basket $cart) {}
  function show(Request $r) { $r->input(); money($this->cart->total()); Basket::make(); \App\Shop\tax(); }
})"}});
  EXPECT_THAT(found.definitions, IsSupersetOf({"Cart.total:4 public function total(): int"}));
  EXPECT_EQ(found.imports, (Lines{"Web.php > Cart.php", "Web.php > helpers.php"}));
  EXPECT_EQ(found.calls, (Lines{"Web.php > Cart.php#Cart.total", "Web.php > Cart.php#Cart.make",
                                "Web.php > Cart.php#tax", "Web.php > helpers.php#money"}));
}

TEST(Bash, FollowsSourcedFiles) {
  const Linked found({{"bin/lib.sh", "greet() {\n  echo hi\n}\n"},
                      {"other.sh", "ls() { :; }\n"},
                      {"bin/run.sh", "source \"$(dirname \"$0\")/lib.sh\"\ngreet you; ls\n"}});
  EXPECT_THAT(found.definitions, IsSupersetOf({"greet:1 greet()"}));
  EXPECT_EQ(found.imports, Lines{"bin/run.sh > bin/lib.sh"});
  EXPECT_EQ(found.calls, Lines{"bin/run.sh > bin/lib.sh#greet"});
}

}  // namespace
}  // namespace bellek::code
