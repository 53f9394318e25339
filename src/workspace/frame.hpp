#pragma once

#include <string>
#include <string_view>

// Notes and past conversations are not the person speaking, and a cloned repository may hold anything. So
// such text reaches a model only inside a pair of tags, its frame, and it is changed so that it cannot leave
// them.
namespace bellek {

// Printable text that can neither close the tags that a client puts around it nor pass for the client's
// own notice: such a tag's `<` becomes `[`. A text that left its frame could go on in the person's voice.
std::string without_client_tags(std::string_view text);
// The same for bellek's own tags too. For what a hook says outside a frame: even a path can hold a tag.
std::string disarmed(std::string_view text);

// Text from the store, disarmed, inside <project-notes> tags.
std::string framed(std::string_view text);

// Text from a conversation likewise, inside <past-conversation> tags. It grows by k_past_frame_size at most.
std::string framed_as_past(std::string_view text);
inline constexpr size_t k_past_frame_size = 41;

}  // namespace bellek
