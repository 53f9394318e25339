#pragma once

#include <span>

#include "mcp/tool.hpp"

namespace bellek::mcp {

inline constexpr size_t k_message_limit = size_t{8} << 20U;

// The line that answers one of the client's, which may be any bytes. Empty where no answer is due.
std::string answer(std::string line, std::span<const Tool> tools, std::string_view version);

}  // namespace bellek::mcp
