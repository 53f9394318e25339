#pragma once

#include "clients/dialect.hpp"

namespace bellek::clients {

// Whether a tool call runs bellek, through the shell or MCP, to change the conversation's plan or goal.
bool changes_course(const Dialect& dialect, Record::Value call);

}  // namespace bellek::clients
