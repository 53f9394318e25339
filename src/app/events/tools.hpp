#pragma once

#include "app/events/hook_call.hpp"
#include "clients/reply.hpp"

namespace bellek::app {

clients::Reply before_tool(HookCall& hook);
clients::Reply after_tool(HookCall& hook);

}  // namespace bellek::app
