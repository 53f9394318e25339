#pragma once

#include <string>
#include <string_view>

namespace bellek::app {

// Text from the store inside <project-notes> tags, which it cannot close.
std::string framed(std::string_view text);

// Printable text from a conversation inside <past-conversation> tags. It can neither close them nor
// pass for a client's own notice, and grows by k_past_frame_size at most.
std::string framed_as_past(std::string_view text);
inline constexpr size_t k_past_frame_size = 41;

}  // namespace bellek::app
