#pragma once

#include <string>

#include "clients/dialect.hpp"

namespace bellek::clients {

inline constexpr size_t k_longest_slug = 200;

// How the name of Claude Code's folder for a project at `path` begins: each UTF-16 unit but an ASCII
// letter or digit becomes a hyphen, and a long name ends in a hash.
std::string claude_slug(std::string_view path);

// Whether a tool has its "prompt" sent later, as if the person had typed it.
bool is_scheduling_tool(Record::Value name);

}  // namespace bellek::clients
