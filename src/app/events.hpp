#pragma once

#include "app/workspace.hpp"
#include "clients/event.hpp"

namespace bellek::app {

// What a hook does with one event. It cannot fail: whatever goes wrong is counted, and the rest goes on.
// Parts after the first only carry what a compaction's first has no room for.
clients::Reply handle_event(const Workspace& workspace, const clients::Client& client,
                            const clients::Event& event, size_t part);

// The counter that shows whether a client's hooks fire.
std::string activity_counter(const clients::Client& client);

}  // namespace bellek::app
