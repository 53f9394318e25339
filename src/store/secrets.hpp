#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace bellek::store {

inline constexpr std::string_view k_redacted = "[redacted]";

// The provider tokens, private keys, JWTs, and passwords in URLs, headers and assignments that
// `text` holds, as views into it, in order and never overlapping. Commit hashes, UUIDs, variable
// references and placeholders are not secrets.
std::vector<std::string_view> find_secrets(std::string_view text);

// `text` with each secret replaced by k_redacted. Line numbers stay as they were.
std::string redact(std::string_view text);

// Printable and redacted: how text from a person or an agent is stored.
std::string sanitised(std::string_view text);

}  // namespace bellek::store
