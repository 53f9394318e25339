#include "clients/launcher.hpp"

#include <unistd.h>
#ifdef __APPLE__
#include <libproc.h>
#include <sys/sysctl.h>
#endif

#include <algorithm>
#include <array>
#include <cstring>

#include "util/files.hpp"
#include "util/text.hpp"

namespace bellek::clients {
namespace {

#ifdef __APPLE__

pid_t parent_of(pid_t process) {
  std::array<int, 4> name{CTL_KERN, KERN_PROC, KERN_PROC_PID, process};
  kinfo_proc info{};
  size_t size = sizeof info;
  return sysctl(name.data(), name.size(), &info, &size, nullptr, 0) == 0 ? info.kp_eproc.e_ppid : 0;
}

// The answer holds a count, the program's path, padding, the arguments and then the environment.
std::vector<std::string> arguments_of(pid_t process) {
  std::array<int, 3> name{CTL_KERN, KERN_PROCARGS2, process};
  size_t size = 0;
  int count = 0;
  if (sysctl(name.data(), name.size(), nullptr, &size, nullptr, 0) != 0) return {};
  std::string bytes(size, '\0');
  if (sysctl(name.data(), name.size(), bytes.data(), &size, nullptr, 0) != 0 || size < sizeof count)
    return {};
  std::memcpy(&count, bytes.data(), sizeof count);
  bytes.erase(0, bytes.find_first_not_of('\0', bytes.find('\0', sizeof count)));
  const auto words = util::split(bytes, '\0');
  return {words.begin(), words.begin() + std::min<std::ptrdiff_t>(count, std::ssize(words))};
}

fs::path folder_of(pid_t process) {
  proc_vnodepathinfo info{};
  return proc_pidinfo(process, PROC_PIDVNODEPATHINFO, 0, &info, sizeof info) > 0 ? info.pvi_cdir.vip_path
                                                                                 : "";
}

#else

std::string read_about(pid_t process, std::string_view what) {
  return util::read_file(fmt::format("/proc/{}/{}", process, what)).value_or("");
}

pid_t parent_of(pid_t process) {
  constexpr std::string_view label = "\nPPid:\t";
  const std::string status = read_about(process, "status");
  const size_t at = status.find(label);
  return at == std::string::npos ? 0
                                 : util::leading_number<pid_t>(status.substr(at + label.size())).value_or(0);
}

std::vector<std::string> arguments_of(pid_t process) {
  const std::string bytes = read_about(process, "cmdline");
  if (bytes.empty()) return {};
  const auto words = util::split(std::string_view(bytes).substr(0, bytes.size() - 1), '\0');
  return {words.begin(), words.end()};
}

fs::path folder_of(pid_t process) {
  std::error_code gone;
  return fs::read_symlink(fmt::format("/proc/{}/cwd", process), gone);
}

#endif

// The names of sh, bash, zsh, fish and their like end alike.
bool is_shell(const std::vector<std::string>& arguments) {
  return !arguments.empty() && arguments[0].ends_with("sh");
}

// A script follows `node` and its options.
bool runs(const std::vector<std::string>& arguments, std::string_view program) {
  const auto is_program = [](const std::string& word) {
    return !word.starts_with('-') && !fs::path(word).filename().string().starts_with("node");
  };
  const auto word = std::ranges::find_if(arguments, is_program);
  return word != arguments.end() &&
         (fs::path(*word).stem() == program || util::contains(*word, fmt::format("/{}-cli/", program)));
}

}  // namespace

fs::path folder_of_ancestor(std::string_view program) {
  for (pid_t process = getppid(); process > 0; process = parent_of(process)) {
    if (runs(arguments_of(process), program)) return folder_of(process);
  }
  return {};
}

std::vector<std::string> launcher_arguments() {
  const pid_t parent = getppid();
  std::vector<std::string> arguments = arguments_of(parent);
  return is_shell(arguments) ? arguments_of(parent_of(parent)) : arguments;
}

}  // namespace bellek::clients
