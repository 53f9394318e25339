#pragma once

#include "code/arena.hpp"
#include "code/language.hpp"
#include "code/node.hpp"

namespace bellek::code {

// The root, which lasts as long as the arena; none if it took too long.
Node parse_recovering(const Arena& arena, const Language& language, std::string_view source,
                      double seconds_allowed);

}  // namespace bellek::code
