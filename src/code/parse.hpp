#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "code/language.hpp"

namespace bellek::code {

// Raise it when any file would give other facts: a new grammar, rule or layout.
inline constexpr std::uint64_t k_facts_format = 3;
// Larger files are data or bundles, and their trees take forty times their size.
inline constexpr size_t k_source_limit = size_t{1} << 20U;

// Source as it is parsed and shown: UTF-8, no byte order mark, LF for every line end.
std::string normalized(std::string source);

// The bytes of a Facts. `source` is normalized. Syntax errors give what parses; a file that is binary,
// minified or too slow to parse gives only a summary that says so.
std::string read_facts(const Language& language, std::string_view source);

struct SymbolSource {
  std::string text;  // of each definition of that name, with a line end after each
  // The same as tokens, so without comments, layout, the kind of quotes or optional punctuation.
  std::string tokens;
};

// Nothing if `source` does not define `symbol`, which may be `Class.method`.
std::optional<SymbolSource> find_symbol(const Language& language, std::string_view source,
                                        std::string_view symbol);

}  // namespace bellek::code
