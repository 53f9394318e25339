#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace bellek::app {

// Whether symbols can be found in a file of this name.
bool has_symbols(std::string_view path);

// The tokens of each definition of `symbol` (which may be `Class.method`), or nothing if `source` has none.
// They make a fingerprint: comments, layout, the kind of quotes, semicolons and trailing
// commas leave it as it is, and a Python statement that moves out of its block does not.
std::optional<std::string> symbol_tokens(std::string_view path, std::string_view source,
                                         std::string_view symbol);

}  // namespace bellek::app
