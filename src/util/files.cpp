#include "util/files.hpp"

#include <fcntl.h>
#include <pwd.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cassert>
#include <cerrno>
#include <cstring>

#include "util/text.hpp"

namespace bellek::util {
namespace {

constexpr size_t k_pipe_bytes = 65536;

tl::unexpected<Error> too_large(const fs::path& name, size_t limit) {
  return fail(Fault::invalid, "{} is larger than the limit of {} KB", name.string(), limit / 1024);
}

Result<std::string> read_expecting(int descriptor, const fs::path& name, size_t expected, size_t limit) {
  std::string bytes(expected + 1, '\0');
  for (size_t used = 0;;) {
    // Memory costs nothing until it is written, so much is reserved, and it is filled a little at a time.
    if (used == bytes.size()) {
      const size_t size = std::min(used + k_pipe_bytes, limit + 1);
      if (size > bytes.capacity()) bytes.reserve(std::min(size * 32, limit + 1));
      bytes.resize(size);
    }
    const ssize_t count = read(descriptor, bytes.data() + used, bytes.size() - used);
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) return fail_with_errno("read", name);
    if (count == 0) {
      bytes.resize(used);
      return bytes;
    }
    used += static_cast<size_t>(count);
    if (used > limit) return too_large(name, limit);
  }
}

}  // namespace

tl::unexpected<Error> fail_with_errno(std::string_view action, const fs::path& path) {
  const int code = errno;
  const Fault fault = code == ENOENT || code == ENOTDIR ? Fault::missing : Fault::system;
  return fail(fault, "cannot {} {}: {}", action, path.string(), std::generic_category().message(code));
}

Result<File> File::open(const fs::path& path, int flags, mode_t mode) {
  const int descriptor = ::open(path.c_str(), flags | O_CLOEXEC, mode);
  if (descriptor < 0) return fail_with_errno("open", path);
  return File(descriptor);
}

File& File::operator=(File&& other) noexcept {
  std::swap(m_descriptor, other.m_descriptor);
  return *this;
}

File::~File() {
  if (m_descriptor >= 0) close(m_descriptor);
}

Result<size_t> File::read_at(std::uint64_t offset, void* out, size_t size, const fs::path& name) const {
  const ssize_t count = pread(m_descriptor, out, size, static_cast<off_t>(offset));
  if (count < 0) return fail_with_errno("read", name);
  return static_cast<size_t>(count);
}

Result<std::string> read_all(int descriptor, const fs::path& name, size_t limit) {
  return read_expecting(descriptor, name, 8191, limit);
}

Result<> write_all(int descriptor, const fs::path& name, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = write(descriptor, bytes.data(), bytes.size());
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) return fail_with_errno("write", name);
    bytes.remove_prefix(static_cast<size_t>(count));
  }
  return {};
}

Result<RegularFile> RegularFile::open(const fs::path& path) {
  File file = TRY(File::open(path, O_RDONLY | O_NONBLOCK));
  struct stat info{};
  if (fstat(file.descriptor(), &info) != 0) return fail_with_errno("read", path);
  if (!S_ISREG(info.st_mode)) return fail(Fault::invalid, "{} is not a regular file", path.string());
  return RegularFile{std::move(file), static_cast<size_t>(info.st_size)};
}

std::string RegularFile::read(size_t start, size_t end) const {
  assert(start <= end);
  std::string bytes(end - start, '\0');
  bytes.resize(file.read_at(start, bytes.data(), bytes.size(), {}).value_or(0));
  return bytes;
}

Result<std::string> read_file(const fs::path& path, size_t limit) {
  const auto [file, size] = TRY(RegularFile::open(path));
  if (size > limit) return too_large(path, limit);
  return read_expecting(file.descriptor(), path, size, limit);
}

Result<std::string> read_file_or_pipe(const fs::path& path) {
  const File file = TRY(File::open(path, O_RDONLY));
  return read_all(file.descriptor(), path);
}

Result<std::string> read_text(const fs::path& path, size_t limit) {
  return as_text(TRY(read_file(path, limit)), path);
}

Result<std::string> as_text(std::string text, const fs::path& path) {
  if (const size_t bad = std::min(text.find('\0'), find_invalid_utf8(text)); bad != std::string::npos) {
    return fail(Fault::invalid, "{} is binary or not UTF-8 (line {}), such as UTF-16; save it as UTF-8 text",
                path.string(), line_number(text, bad));
  }
  return with_plain_line_ends(std::move(text));
}

bool exists(const fs::path& path) {
  return access(path.c_str(), F_OK) == 0;
}

bool is_directory(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

bool is_link(const fs::path& path) {
  std::error_code ignored;
  return fs::is_symlink(path, ignored);
}

bool is_executable(const fs::path& path) {
  return access(path.c_str(), X_OK) == 0;
}

Result<> check_writable(const fs::path& path) {
  if (access(path.c_str(), W_OK) != 0) return fail_with_errno("write", path);
  return {};
}

bool is_older(const fs::path& path, std::chrono::seconds age) {
  std::error_code missing;
  return fs::last_write_time(path, missing) < fs::file_time_type::clock::now() - age;
}

std::vector<fs::path> list_folder(const fs::path& folder) {
  std::vector<fs::path> entries;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::end(entry);
       entry.increment(error)) {
    entries.push_back(entry->path());
  }
  std::ranges::sort(entries);
  return entries;
}

Result<> make_directories(const fs::path& path, mode_t mode) {
  if (path.empty() || util::is_directory(path)) return {};
  TRY(make_directories(path.parent_path(), mode));
  if (mkdir(path.c_str(), mode) == 0) return {};
  auto failure = fail_with_errno("create", path);
  if (util::is_directory(path)) return {};  // another process was quicker
  return failure;
}

Result<fs::path> make_temporary_folder(std::string_view prefix) {
  std::error_code error;
  std::string folder = fs::temp_directory_path(error) / fmt::format("{}XXXXXX", prefix);
  if (mkdtemp(folder.data()) == nullptr) return fail_with_errno("create", folder);
  return folder;
}

void touch(const fs::path& path) {
  std::ignore = File::open(path, O_WRONLY | O_CREAT | O_NOFOLLOW);
}

Result<> remove_file(const fs::path& path) {
  if (unlink(path.c_str()) != 0) return fail_with_errno("remove", path);
  return {};
}

bool remove_empty_folder(const fs::path& folder) {
  return rmdir(folder.c_str()) == 0;
}

Result<> move_file(const fs::path& from, const fs::path& to) {
  if (std::rename(from.c_str(), to.c_str()) != 0) return fail_with_errno("move", from);
  return {};
}

Result<> make_private(const fs::path& path) {
  if (chmod(path.c_str(), 0600) != 0) return fail_with_errno("make private", path);
  return {};
}

fs::path resolved(const fs::path& path) {
  std::error_code error;
  const fs::path absolute = fs::absolute(path, error);
  fs::path result = fs::weakly_canonical(absolute, error);
  return error ? absolute.lexically_normal() : result;
}

fs::path final_target(fs::path path) {
  std::error_code error;
  for (int depth = 0; depth < 40 && fs::is_symlink(path, error); ++depth) {
    path = path.parent_path() / fs::read_symlink(path, error);
  }
  return resolved(path);
}

bool is_within(const fs::path& path, const fs::path& folder) {
  const fs::path relative = path.lexically_relative(folder);
  return !relative.empty() && *relative.begin() != "..";
}

Result<MappedFile> MappedFile::open(const fs::path& path) {
  const RegularFile opened = TRY(RegularFile::open(path));
  const size_t size = opened.size;
  MappedFile mapped;
  if (size == 0) return mapped;
  void* start = mmap(nullptr, size, PROT_READ, MAP_SHARED, opened.file.descriptor(), 0);
  if (start == MAP_FAILED) return fail_with_errno("map", path);
  mapped.m_start.reset(static_cast<char*>(start), [size](char* bytes) { munmap(bytes, size); });
  mapped.m_size = size;
  return mapped;
}

void MappedFile::prefer_huge_pages() const {
#ifdef MADV_HUGEPAGE
  madvise(const_cast<char*>(m_start.get()), m_size, MADV_HUGEPAGE);
#endif
}

Result<FileLock> FileLock::try_acquire(const fs::path& path) {
  return lock(path, LOCK_EX | LOCK_NB);
}

Result<FileLock> FileLock::acquire(const fs::path& path) {
  return lock(path, LOCK_EX);
}

Result<FileLock> FileLock::lock(const fs::path& path, int operation) {
  File file = TRY(File::open(path, O_RDWR | O_CREAT));
  while (flock(file.descriptor(), operation) != 0) {
    if (errno == EWOULDBLOCK) return fail(Fault::busy, "another process holds {}", path.string());
    if (errno != EINTR) return fail_with_errno("lock", path);
  }
  return FileLock(std::move(file));
}

bool FileLock::is_held(const fs::path& path) {
  if (!util::exists(path)) return false;
  const auto lock = try_acquire(path);
  return !lock && lock.error().fault == Fault::busy;
}

std::optional<fs::path> target_inside(const fs::path& path, const fs::path& root) {
  std::error_code error;
  fs::path existing = fs::absolute(path, error);
  fs::path rest;
  for (; existing.has_relative_path() && !fs::exists(fs::symlink_status(existing, error));
       existing = existing.parent_path()) {
    if (existing.filename() == "..") return std::nullopt;
    rest = rest.empty() ? existing.filename() : existing.filename() / rest;
  }
  fs::path target = fs::canonical(existing, error);
  if (error) return std::nullopt;
  if (!rest.empty()) target /= rest;

  const fs::path inner = target.lexically_relative(resolved(root));
  // Some file systems ignore case.
  const auto is_barred = [](const fs::path& part) {
    return part == ".." || ascii_lower(part.native()) == ".git";
  };
  if (inner.empty() || std::ranges::any_of(inner, is_barred)) return std::nullopt;
  return target;
}

Result<> check_readable(const fs::path& path) {
  struct stat info{};
  if (stat(path.c_str(), &info) != 0)
    return errno == EACCES ? check_readable(path.parent_path()) : Result<>();
  if (access(path.c_str(), S_ISDIR(info.st_mode) ? R_OK | X_OK : R_OK) == 0) return {};
  const std::string quoted = shell_quote(path.string());
  if (info.st_uid == getuid())
    return fail(Fault::system, "{} cannot be read; run `chmod -R u+rwX {}`", path.string(), quoted);
  const passwd* owner = getpwuid(info.st_uid);
  return fail(Fault::system, "{} belongs to {} (uid {}), and you cannot read it; run `sudo chown -R {} {}`",
              path.string(), owner != nullptr ? owner->pw_name : "another user", info.st_uid, getuid(),
              quoted);
}

}  // namespace bellek::util
