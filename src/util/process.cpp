#include "util/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cassert>
#include <cerrno>
#include <csignal>

#include "util/environment.hpp"
#include "util/text.hpp"

#ifdef __APPLE__
#include <crt_externs.h>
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

Result<File> pipe_holding(std::string_view bytes) {
  Pipe pipe = TRY(make_pipe());
  TRY(write_all(pipe.writing.descriptor(), "a pipe", bytes));
  return std::move(pipe.reading);
}

std::vector<char*> pointers_to(const std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (const auto& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<std::string> environment_with(const Program::Variables& changes) {
  std::vector<std::string> entries;
  for (char* const* entry = environ; *entry != nullptr; ++entry) {
    const std::string text = *entry;
    if (!changes.contains(text.substr(0, text.find('=')))) entries.push_back(text);
  }
  for (const auto& [name, value] : changes) {
    if (value) entries.push_back(name + '=' + *value);
  }
  return entries;
}

// What a child gets, and no other open file. An input below 0 is /dev/null.
struct Streams {
  int input;
  int output;
  int errors;
};

Result<pid_t> spawn(const Program& program, Streams streams, int flags) {
  assert(!program.arguments.empty());
  // Not posix_spawnp: a relative entry of PATH would find a program that came with the project.
  const std::string& name = program.arguments[0];
  const auto file = contains(name, "/") ? fs::path(name) : find_program(name);
  if (!file) return fail(Fault::missing, "cannot run {}: it is not on PATH", name);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, streams.output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, streams.errors, STDERR_FILENO);
  if (streams.input < 0) {
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  } else {
    posix_spawn_file_actions_adddup2(&actions, streams.input, STDIN_FILENO);
  }
  if (!program.folder.empty()) posix_spawn_file_actions_addchdir_np(&actions, program.folder.c_str());
#ifdef __APPLE__
  flags |= POSIX_SPAWN_CLOEXEC_DEFAULT;
#else
  posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
#endif
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, static_cast<short>(flags));

  const auto variables = environment_with(program.variables);
  const auto argv = pointers_to(program.arguments);
  pid_t child = 0;
  const int code =
      posix_spawn(&child, file->c_str(), &actions, &attributes, argv.data(), pointers_to(variables).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  errno = code;
  if (code != 0) return fail_with_errno("run", program.arguments[0]);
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

// `keep_waiting` is asked about ten times a second. If it says no, it must have killed the child.
Result<Finished> run_and_watch(const Program& program, int input, int flags,
                               const std::function<bool(pid_t, const Finished&)>& keep_waiting) {
  Pipe output = TRY(make_pipe());
  Pipe errors = TRY(make_pipe());
  const pid_t child =
      TRY(spawn(program, {input, output.writing.descriptor(), errors.writing.descriptor()}, flags));
  output.writing = File();
  errors.writing = File();

  Finished finished;
  std::array<pollfd, 2> streams{
      {{output.reading.descriptor(), POLLIN, 0}, {errors.reading.descriptor(), POLLIN, 0}}};
  while ((streams[0].fd >= 0 || streams[1].fd >= 0) && keep_waiting(child, finished)) {
    if (poll(streams.data(), streams.size(), 100) > 0) {
      drain(streams[0], finished.output);
      drain(streams[1], finished.errors);
    }
  }
  int status = 0;
  // A child in a group of its own is one that may close its streams and still not end.
  const int patience = (flags & POSIX_SPAWN_SETPGROUP) != 0 ? WNOHANG : 0;
  for (pid_t ended = 0; ended != child;) {
    ended = waitpid(child, &status, patience);
    if (ended < 0 && errno != EINTR) return fail_with_errno("wait for", program.arguments[0]);
    if (ended == 0 && keep_waiting(child, finished)) poll(nullptr, 0, 5);
  }
  finished.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  return finished;
}

}  // namespace

Result<Finished> run(const Program& program, std::string_view input,
                     const std::function<void()>& while_waiting) {
  const File feed = TRY(pipe_holding(input));
  return run_and_watch(program, feed.descriptor(), 0, [&](pid_t, const Finished&) {
    if (while_waiting) while_waiting();
    return true;
  });
}

Result<Finished> run_within(std::chrono::seconds deadline, const Program& program, std::string_view input) {
  constexpr size_t output_limit = size_t{1} << 20U;
  const File feed = TRY(pipe_holding(input));
  const auto end = std::chrono::steady_clock::now() + deadline;
  bool is_killed = false;
  auto finished = run_and_watch(program, feed.descriptor(), POSIX_SPAWN_SETPGROUP,
                                [&](pid_t child, const Finished& so_far) {
                                  is_killed = std::chrono::steady_clock::now() > end ||
                                              so_far.output.size() + so_far.errors.size() > output_limit;
                                  if (is_killed) kill(-child, SIGKILL);
                                  return !is_killed;
                                });
  if (!is_killed) return finished;
  return fail(Fault::busy, "it gave no short answer within {} s", deadline.count());
}

Result<> start_detached(const std::vector<std::string>& arguments) {
  const File nowhere = TRY(File::open("/dev/null", O_WRONLY));
  TRY(spawn({arguments}, {-1, nowhere.descriptor(), nowhere.descriptor()}, POSIX_SPAWN_SETSID));
  return {};
}

void reap_children() {
  while (waitpid(-1, nullptr, WNOHANG) > 0) continue;
}

std::optional<fs::path> find_program(std::string_view name) {
  const std::string search_path = environment("PATH").value_or("/usr/bin:/bin");
  for (const auto folder : split(search_path, ':')) {
    fs::path candidate = fs::path(folder) / name;
    if (candidate.is_absolute() && is_executable(candidate) && !util::is_directory(candidate)) {
      return candidate;
    }
  }
  return std::nullopt;
}

}  // namespace bellek::util
