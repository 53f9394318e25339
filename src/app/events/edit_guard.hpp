#pragma once

#include "app/events/hook_call.hpp"

namespace bellek::app {

// The reason to deny an agent's edit: given once for each file of current truth in a context. An edit
// that then goes ahead makes the page count as unreviewed. Empty if the edit may run.
std::string guard_edit(HookCall& hook, const std::vector<fs::path>& files);

}  // namespace bellek::app
