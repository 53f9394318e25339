#pragma once

#include "app/events/hook_call.hpp"
#include "steering/plan.hpp"

namespace bellek::app {

// A hash that changes when the files of the agent's worktree, its HEAD or the plan's step do. It asks
// git, so it is not for a prompt's or a tool's hook.
std::uint64_t progress_mark(HookCall& hook, const steering::Plan& plan);

}  // namespace bellek::app
