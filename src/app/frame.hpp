#pragma once

#include <string>
#include <string_view>

namespace bellek::app {

// Text from the store inside <project-notes> tags, which it cannot close.
std::string framed(std::string_view text);

}  // namespace bellek::app
