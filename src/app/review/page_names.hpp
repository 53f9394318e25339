#pragma once

#include "app/workspace.hpp"

namespace bellek::app {

enum class Among : std::uint8_t { current, expired };

// The page that a person means: by its path, the end of that, or its topic.
Result<store::PageFile> find_page(const Workspace& workspace, std::string_view name, Among among);
// The line that a name such as `memory.md:7` gives.
std::optional<std::uint32_t> line_in(std::string_view name);

}  // namespace bellek::app
