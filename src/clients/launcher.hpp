#pragma once

#include <string>
#include <vector>

namespace bellek::clients {

// The command line of the program that started this process, directly or through a shell. Empty
// where the system does not tell; Linux and macOS do.
std::vector<std::string> launcher_arguments();

}  // namespace bellek::clients
