#pragma once

#include <string>
#include <string_view>

namespace bellek::map {

// The map's caches hold no secret. Each is blanked where it stands, so that offsets hold.
std::string with_secrets_blanked(std::string source);
// Takes the bytes of a code::Facts, and looks only at what they quote: signatures and imported addresses.
std::string facts_with_secrets_blanked(std::string bytes);

// Blanked text as store::redact would have given it.
std::string as_redacted(std::string_view blanked);

}  // namespace bellek::map
