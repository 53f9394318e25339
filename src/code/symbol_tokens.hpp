#pragma once

#include <optional>
#include <string>

#include "code/language.hpp"

namespace bellek::code {

// The tokens of each definition of `symbol`, which may be `Class.method`; nothing if `source` has none. They
// make a fingerprint: comments, layout, the kind of quotes, semicolons and trailing commas leave it as it is,
// and a Python statement that moves out of its block does not.
std::optional<std::string> symbol_tokens(const Language& language, std::string_view source,
                                         std::string_view symbol);

}  // namespace bellek::code
