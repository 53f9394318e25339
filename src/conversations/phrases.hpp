#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

// What the cap looks for in a text, and how it shortens one.
namespace bellek::conversations {

// Visits each camelCase or snake_case name.
void for_each_code_name(std::string_view text, const std::function<void(std::string_view)>& visit);

// The sentences of an agent's that state a choice or a cause, in English or Turkish.
std::vector<std::string_view> decisions_in(std::string_view text);

// Whether a person's message reads like a rule for the rest of the work: "never", "always", "asla".
bool sets_rule(std::string_view message);

// At most about `limit` bytes of the start and the end, with a note of how much lay between. `text`
// may itself be a clip of something of `full_size` bytes.
std::string clip(std::string_view text, size_t full_size, size_t limit);

// At most `limit` bytes of the end, starting at a word, and marked if anything came before.
std::string ending(std::string_view text, size_t limit);

}  // namespace bellek::conversations
