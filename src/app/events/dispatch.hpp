#pragma once

#include "app/workspace.hpp"
#include "clients/event.hpp"
#include "clients/reply.hpp"

namespace bellek::app {

// What a hook does with one event. It cannot fail: whatever goes wrong is counted, and the rest goes on.
// Parts after the first only carry what a compaction's first has no room for.
clients::Reply handle_event(const Workspace& workspace, const clients::Client& client,
                            const clients::Event& event, size_t part);

}  // namespace bellek::app
