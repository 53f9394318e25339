#pragma once

#include "session/hook_call.hpp"

// An agent can have its client send it a prompt later. That prompt reaches the hook exactly as a typed one
// does, so it could approve the agent's own candidate. The hooks therefore note each prompt when it is
// scheduled or listed, and take the same words for a machine's when they arrive.
//
// A note is a small file, named for a hash of the words. It serves the whole project, because a scheduled
// prompt can outlive its conversation's id. It is not dropped merely because the client no longer lists the
// prompt: one that is due leaves the list first, and may then wait for another turn to end.
namespace bellek::session {

// Brings the notes in line with what an event tells.
Result<> note_scheduled_prompts(const Workspace& workspace, const clients::Event& event);

// Whether the event is a prompt that was scheduled. It then counts as sent.
bool take_scheduled_prompt(const Workspace& workspace, const clients::Event& event);

}  // namespace bellek::session
