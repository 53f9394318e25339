#pragma once

#include <optional>

#include "clients/event.hpp"
#include "store/project.hpp"

namespace bellek::app {

// The project that an event concerns: the one that holds `folder`, where the agent works. But an agent may
// `cd` anywhere, so outside all projects it is the one where the conversation started, as it is at a Stop
// or a compaction if the conversation's goal or plan is kept there and not here.
std::optional<store::Project> project_for(const clients::Client& client, const clients::Event& event,
                                          const fs::path& folder);

}  // namespace bellek::app
