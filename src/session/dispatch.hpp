#pragma once

#include <optional>

#include "session/hook_call.hpp"

// The way of one event through a hook.
//
// project_for() finds the project, and handle_event() does the rest in a fixed order. It first does the
// bookkeeping that every event needs, and captures the markers that the agent has written. Then the handler
// for the event's kind runs (handlers.hpp). It tells the conversation's state machine what has happened,
// carries out the effects, and suggests what the model should be told. inject() then decides what is sent.
// Last, work that takes longer than a hook may is handed to detached processes.
//
// A new kind of event needs its name in clients/event.hpp, a case in dispatch.cpp, and a handler.
namespace bellek::session {

// Whether an event can be answered with silence before any project is opened.
bool has_work(const clients::Event& event, const OwnCommands& commands, size_t part);

// It cannot fail: whatever goes wrong is counted, and the rest goes on. A `part` above 1 only carries what
// the first has no room for after a compaction.
clients::Reply handle_event(const Workspace& workspace, const clients::Client& client,
                            const clients::Event& event, const OwnCommands& commands, size_t part);

// The project that an event concerns: the one that holds `folder`, where the agent works. But an agent may
// `cd` anywhere, so outside all projects it is the one where the conversation started, as it is at a Stop
// or a compaction if the conversation's goal or plan is kept there and not here.
std::optional<store::Project> project_for(const clients::Client& client, const clients::Event& event,
                                          const fs::path& folder);

}  // namespace bellek::session
