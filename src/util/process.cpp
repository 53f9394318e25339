#include "util/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>

#include "util/environment.hpp"
#include "util/text.hpp"

#ifdef __APPLE__
#include <crt_externs.h>
#include <mach-o/dyld.h>
#define environ (*_NSGetEnviron())
#endif

namespace bellek::util {
namespace {

struct Pipe {
  File reading;
  File writing;
};

Result<Pipe> make_pipe() {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) return fail_with_errno("create", "a pipe");
  return Pipe{File(ends[0]), File(ends[1])};
}

// The child gets /dev/null, `output` and `errors` as its streams, and no other open file.
Result<pid_t> spawn(const std::vector<std::string>& arguments, int output, int errors, int flags) {
  std::vector<char*> argv;
  argv.reserve(arguments.size() + 1);
  for (const auto& argument : arguments) argv.push_back(const_cast<char*>(argument.c_str()));
  argv.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, errors, STDERR_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
#ifdef __APPLE__
  flags |= POSIX_SPAWN_CLOEXEC_DEFAULT;
#else
  posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
#endif
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, static_cast<short>(flags));

  pid_t child = 0;
  const int code = posix_spawnp(&child, argv[0], &actions, &attributes, argv.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  errno = code;
  if (code != 0) return fail_with_errno("run", arguments[0]);
  return child;
}

// Appends what is ready, and stops watching the stream at its end.
void drain(pollfd& stream, std::string& text) {
  if (stream.revents == 0) return;
  std::array<char, 65536> buffer;
  const ssize_t count = read(stream.fd, buffer.data(), buffer.size());
  if (count > 0) {
    text.append(buffer.data(), static_cast<size_t>(count));
  } else if (count == 0 || errno != EINTR) {
    stream.fd = -1;
  }
}

}  // namespace

Result<Finished> run(const std::vector<std::string>& arguments, const std::function<void()>& while_waiting) {
  Pipe output = TRY(make_pipe());
  Pipe errors = TRY(make_pipe());
  const pid_t child = TRY(spawn(arguments, output.writing.descriptor(), errors.writing.descriptor(), 0));
  output.writing = File();
  errors.writing = File();

  Finished finished;
  std::array<pollfd, 2> streams{
      {{output.reading.descriptor(), POLLIN, 0}, {errors.reading.descriptor(), POLLIN, 0}}};
  while (streams[0].fd >= 0 || streams[1].fd >= 0) {
    if (poll(streams.data(), streams.size(), 100) > 0) {
      drain(streams[0], finished.output);
      drain(streams[1], finished.errors);
    }
    if (while_waiting) while_waiting();
  }
  int status = 0;
  while (waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) return fail_with_errno("wait for", arguments[0]);
  }
  finished.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  return finished;
}

Result<> start_detached(const std::vector<std::string>& arguments) {
  const File nowhere = TRY(File::open("/dev/null", O_WRONLY));
  TRY(spawn(arguments, nowhere.descriptor(), nowhere.descriptor(), POSIX_SPAWN_SETSID));
  return {};
}

void lower_priority() {
  setpriority(PRIO_PROCESS, 0, 19);
  // Linux shares the processor between sessions first, and a session has a niceness of its own.
  if (getsid(0) != getpid()) return;
  if (const auto group = File::open("/proc/self/autogroup", O_WRONLY))
    std::ignore = write_all(group->descriptor(), "", "19");
}

std::optional<fs::path> find_program(std::string_view name) {
  const std::string search_path = environment("PATH").value_or("");
  for (const auto folder : split(search_path, ':')) {
    fs::path candidate = fs::path(folder) / name;
    if (candidate.is_absolute() && access(candidate.c_str(), X_OK) == 0 && !util::is_directory(candidate)) {
      return candidate;
    }
  }
  return std::nullopt;
}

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

}  // namespace bellek::util
