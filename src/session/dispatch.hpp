#pragma once

#include <optional>

#include "clients/event.hpp"
#include "clients/reply.hpp"
#include "store/project.hpp"
#include "workspace/workspace.hpp"

namespace bellek::session {

// What a hook does with one event. It cannot fail: whatever goes wrong is counted, and the rest goes on.
// Parts after the first only carry what a compaction's first has no room for.
clients::Reply handle_event(const Workspace& workspace, const clients::Client& client,
                            const clients::Event& event, size_t part);

// The project that an event concerns: the one that holds `folder`, where the agent works. But an agent may
// `cd` anywhere, so outside all projects it is the one where the conversation started, as it is at a Stop
// or a compaction if the conversation's goal or plan is kept there and not here.
std::optional<store::Project> project_for(const clients::Client& client, const clients::Event& event,
                                          const fs::path& folder);

}  // namespace bellek::session
