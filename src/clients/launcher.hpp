#pragma once

#include <string>
#include <vector>

#include "util/files.hpp"

namespace bellek::clients {

// The command line of the program that started this process, directly or through a shell. Empty
// where the system does not tell; Linux and macOS do.
std::vector<std::string> launcher_arguments();

// The working folder of the nearest process above this one that runs `program`, directly or as a script.
// Empty if there is none.
fs::path folder_of_ancestor(std::string_view program);

}  // namespace bellek::clients
