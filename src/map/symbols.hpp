#pragma once

#include "map/atlas.hpp"

namespace bellek::map {

// Where something is used.
struct Site {
  Id file;
  std::uint32_t line;
  bool is_call;
  code::Target target;
  std::string_view name;  // as it is written there
};

// The definitions that a name stands for, most used first. It may be `name`, `Class.name` or
// `module.name`, after `path#` or `path:` to say where; `path:line` is what is defined there.
std::vector<Symbol> find_definitions(const Atlas& atlas, std::string_view query);
// Those whose names hold the text, in any case.
std::vector<Symbol> find_similar(const Atlas& atlas, std::string_view text);

// Groups definitions into the things that someone could mean. Overloads are one thing, and prototypes,
// constructors, fields and locals give way to anything else.
std::vector<std::vector<Symbol>> meanings(const Atlas& atlas, std::vector<Symbol> found);

// The uses of any of `symbols`, by file and line.
std::vector<Site> uses_of(const Atlas& atlas, std::span<const Symbol> symbols);
// The calls that have the name of one of `symbols` and could not be resolved.
std::vector<Site> unresolved_namesakes(const Atlas& atlas, std::span<const Symbol> symbols);
// What a C or C++ declaration declares, in other files.
std::vector<Symbol> implementations(const Atlas& atlas, Symbol declaration);
// The lines that import or re-export one of a file's `names`, through barrels too.
std::vector<Site> imports_of(const Atlas& atlas, Id file, std::vector<std::string_view> names);
// The calls inside a definition, one for each thing called; external ones are left out.
std::vector<Site> calls_in(const Atlas& atlas, Symbol symbol);

// The uses in a file whose references `wanted` accepts, one a line.
void add_sites(const Atlas& atlas, Id file, const std::function<bool(Id reference)>& wanted,
               std::vector<Site>& sites);

}  // namespace bellek::map
