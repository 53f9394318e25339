#pragma once

#include <string_view>
#include <vector>

namespace bellek::recall {

// Everyday prompts that call for no note ("commit this", "testleri çalıştır"). How near a chunk lies
// to them tells how near it lies to any prompt at all, whatever the project.
std::vector<std::string_view> chores();

}  // namespace bellek::recall
