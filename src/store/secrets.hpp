#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace bellek::store {

inline constexpr std::string_view k_redacted = "[redacted]";

// The secrets that `text` holds, as views into it, in order and never overlapping. It takes time in
// proportion to the text's size. docs/secrets.md says what counts as one.
//
// A secret is found by a name that labels it (secret_names, secret_links and secret_labels) or by a shape of
// its own (secret_shapes). Either way, secret_values then judges whether the value looks like one.
std::vector<std::string_view> find_secrets(std::string_view text);

// `text` with each secret replaced by k_redacted. Line numbers stay as they were.
std::string redact(std::string_view text);

// Printable and redacted: how text from a person or an agent is stored.
std::string sanitised(std::string_view text);

}  // namespace bellek::store
