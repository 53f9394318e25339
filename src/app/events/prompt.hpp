#pragma once

#include "app/events/hook_call.hpp"
#include "clients/reply.hpp"

namespace bellek::app {

clients::Reply on_prompt(HookCall& hook);

// Adds the notes for this turn's prompt to a reply, if its translation has come since.
clients::Reply with_translated_recall(HookCall& hook, clients::Reply reply);

}  // namespace bellek::app
