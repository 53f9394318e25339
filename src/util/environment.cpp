#include "util/environment.hpp"

#include <pwd.h>
#include <unistd.h>

#include <cstdlib>

#include "util/text.hpp"

namespace bellek::util {
namespace {

fs::path base_directory(const char* variable, const char* below_home) {
  const auto value = environment(variable);
  return value && value->starts_with('/') ? fs::path(*value) : home_directory() / below_home;
}

}  // namespace

std::optional<std::string> environment(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

bool environment_flag(const char* name) {
  const std::string value = ascii_lower(environment(name).value_or("0"));
  return value != "0" && value != "false" && value != "no" && value != "off";
}

fs::path home_directory() {
  if (auto home = environment("HOME")) return *home;
  const passwd* user = getpwuid(getuid());
  return user != nullptr ? user->pw_dir : "/";
}

fs::path config_home() {
  return base_directory("XDG_CONFIG_HOME", ".config");
}

fs::path cache_home() {
  return base_directory("XDG_CACHE_HOME", ".cache");
}

fs::path data_home() {
  return base_directory("XDG_DATA_HOME", ".local/share");
}

fs::path state_home() {
  return base_directory("XDG_STATE_HOME", ".local/state");
}

fs::path expand_home(std::string_view path) {
  if (path == "~") return home_directory();
  return path.starts_with("~/") ? home_directory() / path.substr(2) : fs::path(path);
}

std::string abbreviate_home(const fs::path& path) {
  const fs::path home = home_directory();
  return home != "/" && is_within(path, home) ? ("~" / path.lexically_relative(home)).string()
                                              : path.string();
}

}  // namespace bellek::util
