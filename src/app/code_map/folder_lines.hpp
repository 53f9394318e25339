#pragma once

#include "map/atlas.hpp"

namespace bellek::app {

// Counts the files that a map does not show, with a line for each folder, in at most `room` bytes. It goes
// as deep as fits; or else names the largest of the top folders.
std::string folder_lines(const map::Atlas& atlas, const std::vector<bool>& is_shown, size_t room);

}  // namespace bellek::app
