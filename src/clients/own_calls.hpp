#pragma once

#include "clients/dialect.hpp"

namespace bellek::clients {

// Whether a call is of one of bellek's MCP tools.
bool is_own_tool(Record::Value call);

// Whether a tool call plainly runs bellek, through the shell or MCP, to change the conversation's plan or
// goal. A shell line can hide that from any reader, so the command checks for itself too.
bool changes_course(const Dialect& dialect, Record::Value call);

}  // namespace bellek::clients
