#pragma once

#include "clients/dialect.hpp"

namespace bellek::clients {

// Whether a call is of one of bellek's MCP tools.
bool is_own_tool(Record::Value call);

std::vector<OwnCall> own_calls(const Dialect& dialect, Record::Value call);

}  // namespace bellek::clients
