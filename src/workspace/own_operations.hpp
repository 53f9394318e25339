#pragma once

#include "clients/event.hpp"
#include "clients/setup.hpp"

namespace bellek {

// The names of the commands and MCP tools that go into a client's settings.
clients::OwnOperations own_operations();

// Whether a tool call plainly runs bellek, through the shell or MCP, to change the conversation's plan or
// goal. A shell line can hide that from any reader, so the command checks for itself too.
bool changes_course(const clients::Event& event);

}  // namespace bellek
