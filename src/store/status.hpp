#pragma once

#include <string>
#include <string_view>

#include "store/page.hpp"

// A decision record stays in its folder after it has ceased to hold, and only its status says so. Templates
// put that in the front matter, under a heading, on a `Status:` line or in a table, in English or Turkish.
namespace bellek::store {

// "superseded", "deprecated" or "rejected"; empty for any other status, and for none. `text` is what the page
// was parsed from. In a decision record a remark in the title counts too; elsewhere "Old API (deprecated)" is
// a true page about something deprecated.
std::string closed_status(const Page& page, std::string_view text, Kind kind);

// The closed status that the front matter alone gives.
std::string closed_status(const FrontMatter& matter);

// The closed status of one entry of a file of decisions.
std::string closed_status(const Note& note, std::string_view text);

}  // namespace bellek::store
