// The part of process.hpp that is about running processes, where each system has its own way.
#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>
#ifdef __APPLE__
#include <libproc.h>
#include <mach-o/dyld.h>
#include <sys/sysctl.h>
#else
#include <malloc.h>
#include <sys/auxv.h>
#endif

#include <algorithm>
#include <array>
#include <climits>
#include <csignal>
#include <cstring>

#include "util/process.hpp"
#include "util/text.hpp"

namespace bellek::util {

fs::path own_program() {
#ifdef __APPLE__
  std::array<char, PATH_MAX> path{};
  std::uint32_t size = path.size();
  _NSGetExecutablePath(path.data(), &size);
  return resolved(path.data());
#else
  return resolved("/proc/self/exe");
#endif
}

int own_process_id() {
  return getpid();
}

int parent_process_id() {
  return getppid();
}

#ifdef __APPLE__

int parent_of_process(int process) {
  std::array<int, 4> name{CTL_KERN, KERN_PROC, KERN_PROC_PID, process};
  kinfo_proc info{};
  size_t size = sizeof info;
  return sysctl(name.data(), name.size(), &info, &size, nullptr, 0) == 0 ? info.kp_eproc.e_ppid : 0;
}

// The answer holds a count, the program's path, padding, the arguments and then the environment.
std::vector<std::string> arguments_of_process(int process) {
  std::array<int, 3> name{CTL_KERN, KERN_PROCARGS2, process};
  size_t size = 0;
  int count = 0;
  if (sysctl(name.data(), name.size(), nullptr, &size, nullptr, 0) != 0) return {};
  std::string bytes(size, '\0');
  if (sysctl(name.data(), name.size(), bytes.data(), &size, nullptr, 0) != 0 || size < sizeof count)
    return {};
  std::memcpy(&count, bytes.data(), sizeof count);
  bytes.erase(0, bytes.find_first_not_of('\0', bytes.find('\0', sizeof count)));
  const auto words = split(bytes, '\0');
  return {words.begin(), words.begin() + std::min<std::ptrdiff_t>(count, std::ssize(words))};
}

fs::path folder_of_process(int process) {
  proc_vnodepathinfo info{};
  return proc_pidinfo(process, PROC_PIDVNODEPATHINFO, 0, &info, sizeof info) > 0 ? info.pvi_cdir.vip_path
                                                                                 : "";
}

#else

int parent_of_process(int process) {
  constexpr std::string_view label = "\nPPid:\t";
  const std::string status = read_file(fmt::format("/proc/{}/status", process)).value_or("");
  const size_t at = status.find(label);
  return at == std::string::npos ? 0 : leading_number<int>(status.substr(at + label.size())).value_or(0);
}

std::vector<std::string> arguments_of_process(int process) {
  const std::string bytes = read_file(fmt::format("/proc/{}/cmdline", process)).value_or("");
  if (bytes.empty()) return {};
  const auto words = split(std::string_view(bytes).substr(0, bytes.size() - 1), '\0');
  return {words.begin(), words.end()};
}

fs::path folder_of_process(int process) {
  std::error_code gone;
  return fs::read_symlink(fmt::format("/proc/{}/cwd", process), gone);
}

#endif

Result<> enter_folder(const fs::path& folder) {
  if (chdir(folder.c_str()) != 0) return fail_with_errno("enter", folder);
  return {};
}

void lower_priority() {
  setpriority(PRIO_PROCESS, 0, 19);
  // Linux shares the processor between sessions first, and a session has a niceness of its own.
  if (getsid(0) != getpid()) return;
  if (const auto group = File::open("/proc/self/autogroup", O_WRONLY))
    std::ignore = write_all(group->descriptor(), "", "19");
}

void survive_failed_writes() {
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGPIPE, [](int) {});  // children would inherit SIG_IGN, but not a handler
}

void return_large_buffers() {
#ifdef __GLIBC__
  mallopt(M_MMAP_THRESHOLD, 1 << 20);
  mallopt(M_TRIM_THRESHOLD, 8 << 20);
#endif
}

bool has_arm_dot_product() {
#ifndef __aarch64__
  return false;
#elif defined(__APPLE__)
  return true;  // since the M1
#else
  return (getauxval(AT_HWCAP) & HWCAP_ASIMDDP) != 0;
#endif
}

}  // namespace bellek::util
