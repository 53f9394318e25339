#include "util/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "util/text.hpp"

namespace bellek::util {
namespace {

tl::unexpected<Error> too_large(const fs::path& name, size_t limit) {
  return fail(Fault::invalid, "{} is larger than the limit of {} KB", name.string(), limit / 1024);
}

Result<std::string> read_expecting(int descriptor, const fs::path& name, size_t expected, size_t limit) {
  std::string bytes(expected + 1, '\0');
  for (size_t used = 0;;) {
    if (used == bytes.size()) bytes.resize(std::min(used * 4, limit + 1));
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
  std::string bytes(end - start, '\0');
  const ssize_t got = pread(file.descriptor(), bytes.data(), bytes.size(), static_cast<off_t>(start));
  bytes.resize(static_cast<size_t>(std::max<ssize_t>(got, 0)));
  return bytes;
}

Result<std::string> read_file(const fs::path& path, size_t limit) {
  const auto [file, size] = TRY(RegularFile::open(path));
  if (size > limit) return too_large(path, limit);
  return read_expecting(file.descriptor(), path, size, limit);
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

}  // namespace bellek::util
