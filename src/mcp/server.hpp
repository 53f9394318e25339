#pragma once

#include "util/files.hpp"

namespace bellek::mcp {

// Serves MCP on standard input and output, one JSON-RPC message a line, until the input ends.
// `folder` is where the agent's conversation started.
Result<> serve(const fs::path& folder, std::string_view version, bool has_tools);

}  // namespace bellek::mcp
