#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "code/language.hpp"

// Turns one source file into its Facts, with no compiler and no knowledge of any other file.
//
// tree-sitter parses the source. A Reader walks the tree, and for each node looks up a Rule in the table of
// the file's Language, which says whether the node defines, calls or imports something. The Reader resolves
// local names itself. Every other use is recorded as a route (see facts.hpp), which link() resolves later,
// when the facts of all files are known. So adding a language means writing one table in languages/.
namespace bellek::code {

// The limit for parsing a file, and again for reading its tree. The largest file allowed takes about a fifth
// of a second.
inline constexpr double k_seconds_allowed = 2;
// Larger files are data or bundles, and their trees take forty times their size.
inline constexpr size_t k_source_limit = size_t{1} << 20U;

// Returns the bytes of a Facts. `source` has plain line ends. Syntax errors give what parses; a file that is
// binary, minified or too slow to parse gives only a summary that says so.
std::string read_facts(const Language& language, std::string_view source,
                       double seconds_allowed = k_seconds_allowed);

// The tokens of each definition of `symbol`, which may be `Class.method`; nothing if `source` has none. They
// make a fingerprint: comments, layout, the kind of quotes, semicolons and trailing commas leave it as it is,
// and a Python statement that moves out of its block does not.
std::optional<std::string> symbol_tokens(const Language& language, std::string_view source,
                                         std::string_view symbol);

}  // namespace bellek::code
