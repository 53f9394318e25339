#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace bellek::clients {

struct Prompt {
  std::string words;
  bool from_machine = false;
};

// Separates what a person typed or pasted from what a client put around it. The clients' wrappers
// do not collide, and one client may drive another, so all are known whoever sent the text.
Prompt read_prompt(std::string_view text);

// Tells one prompt from another by its start, because a client lists only the start of a scheduled one.
std::uint64_t key_of_prompt(std::string_view text);

// How the names of the tags begin that a model takes for its client's own voice.
std::span<const std::string_view> client_tags();

}  // namespace bellek::clients
