#pragma once

#include <optional>
#include <string>

#include "util/files.hpp"

namespace bellek::util {

// An empty variable counts as unset.
std::optional<std::string> environment(const char* name);
// Whether a variable is set to anything but 0, false, no or off.
bool environment_flag(const char* name);

fs::path home_directory();
// The XDG base directories, on every system.
fs::path config_home();
fs::path cache_home();
fs::path data_home();
fs::path state_home();

// Expands a leading `~`.
fs::path expand_home(std::string_view path);
// The reverse, for display.
std::string abbreviate_home(const fs::path& path);

}  // namespace bellek::util
