#pragma once

#include <optional>

#include "app/events/hook_call.hpp"
#include "clients/reply.hpp"

namespace bellek::app {

// If the whole of a person's prompt is one of a person's commands, such as `bellek approve 3f2a`,
// carries it out. The reply shows the result to the person, and tells the model that it is done.
std::optional<clients::Reply> run_typed_command(HookCall& hook);

}  // namespace bellek::app
